import { readFileSync } from "node:fs";
import { isIbidError } from "../../../lib/base/errors.ts";
import { personActor } from "../../../lib/domain/access.ts";
import { bindOperations } from "../../../lib/operations/index.ts";
import { apiClient } from "../http.ts";
import { sessionCookie } from "../session.ts";

// Each way in answers with null for a success, and with the code and words of a refusal.

const manifest = new URL("../../../.next/server/server-reference-manifest.json", import.meta.url);

/** Every server action of the built pages, by the name of its operation. */
export const serverActions = new Map(
  Object.entries(JSON.parse(readFileSync(manifest, "utf8")).node).map(([id, { exportedName, workers }]) => {
    const page = Object.keys(workers)[0]
      .replace(/^app|\/page$/g, "")
      .replace(/\/\[\[\.{3}\w+\]\]/, "")
      .replace(/\[\w+\]/g, "x");
    return [exportedName.replace(/Action$/, ""), { id, page }];
  }),
);

export async function byRoute(stack, caller, [method, path, body]) {
  const answer = await apiClient(stack.url, caller.token)[method.toLowerCase()](path, body);
  return answer.status < 300 ? null : { code: answer.body.code, message: answer.body.detail };
}

export async function byOperation(stack, caller, operation, args) {
  const operations = bindOperations(stack.context);
  const actor = caller.token
    ? (await operations.authenticate(caller.token)).actor
    : personActor(BigInt(stack.sandbox.users[caller.login].id), caller.login, "page");
  try {
    await operations[operation](actor, ...args);
    return null;
  } catch (error) {
    if (!isIbidError(error)) throw error;
    return { code: error.code, message: error.message };
  }
}

/** Posts what a browser would, with the cookie of a new sign-in unless the caller has `headers` of its own. */
export async function byAction(stack, caller, operation, args) {
  const { id, page } = serverActions.get(operation);
  const user = stack.sandbox.users[caller.login];
  const cookie = user ? await sessionCookie(stack.context, user) : "";
  const response = await fetch(stack.url + page, {
    method: "POST",
    headers: { "next-action": id, origin: stack.url, cookie, ...caller.headers },
    body: JSON.stringify(args),
    redirect: "manual",
  });
  const text = await response.text();
  if (response.headers.get("x-action-redirect")?.startsWith("/sign-in")) return { code: "unauthenticated" };
  const [, answer] = /^1:(\{"(?:value|problem)".*)$/m.exec(text) ?? [];
  if (!answer) throw new Error(`The action ${operation} failed with ${response.status}: ${text.slice(0, 200)}`);
  return JSON.parse(answer).problem ?? null;
}

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { Log } from "../base/log.ts";
import { packagePath } from "../base/package-path.ts";
import { ADDRESS_HEADER, RUNTIME_KEY, type Runtime } from "../base/runtime.ts";
import type { Operations } from "../operations/index.ts";
import type { Setup } from "../operations/system/setup.ts";
import { consoleInto } from "./observe/console.ts";
import { nameRoute } from "./observe/requests.ts";

export type Pages = Awaited<ReturnType<typeof startPages>>;

/** Time for the client to read the response before its connection is closed. */
const UNREAD_BODY_MS = 500;

/** The first segments of the pages' paths, by which logs and metrics tell them apart. */
const sections = [
  "",
  "_next",
  "admin",
  "api",
  "enterprises",
  "exports",
  "import",
  "login",
  "orgs",
  "repos",
  "settings",
  "setup",
  "sign-in",
];

/** Serves the prebuilt Next.js app. Next and next-auth keep global state, so a process has one of these. */
export async function startPages(runtime: Runtime<Operations, Setup>, ownUrl: string, log: Log) {
  Object.assign(globalThis, { [RUNTIME_KEY]: runtime });
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", NEXTAUTH_URL: runtime.publicUrl });
  // Next follows a server action's redirect itself, with the viewer's cookies, and would otherwise send them to port 3000.
  process.env.__NEXT_PRIVATE_ORIGIN = ownUrl;
  // Pass the build's settings as Next's standalone server does. To read next.config.ts instead, Next would load its
  // native compiler, and download one where that optional package is missing.
  const built = JSON.parse(readFileSync(packagePath(".next", "required-server-files.json"), "utf8"));
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(built.config);
  globalThis.console = consoleInto(log);
  const next: typeof import("next").default = createRequire(import.meta.url)("next");
  const app = next({ dev: false, dir: packagePath(), quiet: true });
  await app.prepare();
  const answer = app.getRequestHandler();
  return {
    handle(request: IncomingMessage, response: ServerResponse) {
      const section = /^\/([^/?]*)/.exec(request.url ?? "")?.[1] ?? "";
      nameRoute(response, sections.includes(section) ? `/${section}` : "unknown");
      // Until the set-up has ended, its form may be for any host.
      const formTarget = runtime.operations ? new URL(runtime.githubUrl).origin : "https: http:";
      const policy = contentSecurityPolicy(randomBytes(16).toString("base64"), formTarget);
      // Next takes the nonce for its scripts from the request's header.
      request.headers["content-security-policy"] = policy;
      response.setHeader("content-security-policy", policy);
      request.headers[ADDRESS_HEADER] = request.url;
      // Next leaves a refused upload unread, and its sender would wait until the connection times out.
      response.once("finish", () => {
        if (!request.complete) setTimeout(() => request.complete || request.destroy(), UNREAD_BODY_MS).unref();
      });
      return answer(request, response);
    },
    close: () => app.close(),
  };
}

/** Nothing loads from another host. Style attributes are allowed, for the widths of bars and the colours of code. */
function contentSecurityPolicy(nonce: string, formTarget: string): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    `style-src 'self' 'nonce-${nonce}'`,
    "style-src-attr 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    `form-action 'self' ${formTarget}`,
  ].join("; ");
}

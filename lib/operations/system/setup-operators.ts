import { IbidError } from "../../base/errors.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { operatorsForm } from "../../domain/setup.ts";
import type { Context } from "../context.ts";
import type { SetupContext } from "./setup-tokens.ts";

/** Only a sign-in proves that someone can open /admin: a mistyped login may be a stranger's. */
export async function hasOperatorSignedIn({ db, operators }: Context): Promise<boolean> {
  const users = await db.user.findMany({ where: { login: { in: operators, mode: "insensitive" } } });
  return (await db.session.count({ where: { userId: { in: users.map(({ id }) => id) } } })) > 0;
}

/** It takes an installation, since an Enterprise Server or a managed user is hidden from anonymous requests. */
export async function unknownLogins(context: Context, installationId: bigint, logins: string[]): Promise<string[]> {
  const unknown: string[] = [];
  for (const login of logins) {
    const exists = async () => (await context.github.person(installationId, login)) !== null;
    if (!(await context.recent(`login ${installationId} ${login}`, exists))) unknown.push(login);
  }
  return unknown;
}

/** It checks no permission. Other replicas read the new list when they next start. */
export async function replaceOperators({ config }: SetupContext, context: Context, input: unknown): Promise<void> {
  if (config.operators.length > 0)
    throw new IbidError("conflict", "IBID_OPERATORS names the operators. Change it, and start Ibid again.");
  const { Operators: operators } = parseRequest(operatorsForm, input);
  await context.db.gitHubApp.updateMany({ data: { operators } });
  context.operators = operators;
  context.log.info({ operators }, "the App's creator changed the operators");
}

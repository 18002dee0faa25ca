import { createApi } from "../../api.ts";
import { type Connection, readConnection } from "../../settings.ts";
import { findWorkspace } from "../../workspace.ts";
import { type Check, type Finding, failed, TIMEOUT_MS } from "./finding.ts";
import { checkPath, checkRepository, checkSignIn, checkSwitch } from "./local-checks.ts";
import { checkHooks, checkStdioServer } from "./process-checks.ts";
import { checkAccess, checkRecall, checkServer, checkToken } from "./server-checks.ts";
import { checkAgents } from "./settings-checks.ts";

/** Runs the checks in order. A check that depends on a failed one is skipped, so that one cause gives one failure. */
export async function diagnose(
  folder: string,
  enableMemory: boolean,
  report: (check: Check) => void,
): Promise<Check[]> {
  const checks: Check[] = [];
  let connection: Connection = { url: "", token: "" };

  function record(name: string, { status, detail }: Finding): void {
    // Details quote other programs and get pasted into bug reports, so flatten them and hide the token.
    const line = detail.replace(/[\s\p{Cc}]+/gu, " ");
    const check = { name, status, detail: withoutToken(line, connection.token) };
    checks.push(check);
    report(check);
  }

  async function check(name: string, needs: string[], find: () => Finding | Promise<Finding>): Promise<void> {
    const lacking = checks.find((done) => needs.includes(done.name) && ["failed", "skipped"].includes(done.status));
    if (lacking) {
      const detail = lacking.status === "skipped" ? lacking.detail : `Fix ${lacking.name} first.`;
      return record(name, { status: "skipped", detail });
    }
    try {
      record(name, await find());
    } catch (error) {
      record(name, failed((error as Error).message));
    }
  }

  const api = () => createApi(connection, TIMEOUT_MS);
  await check("switch", [], () => checkSwitch(enableMemory));
  await check("sign-in", [], () => {
    connection = readConnection();
    return checkSignIn(connection);
  });
  await check("server", ["sign-in"], () => checkServer(connection.url));
  await check("token", ["server"], () => checkToken(api()));

  const workspace = await findWorkspace(folder);
  let readable = "";
  await check("repository", [], () => checkRepository(workspace));
  await check("access", ["token", "repository"], async () => {
    const access = await checkAccess(api(), workspace?.repository ?? "", workspace?.upstream ?? null);
    readable = access.readable ?? "";
    return access;
  });
  await check("recall", ["access"], () => checkRecall(api(), readable));

  const agents = workspace ? checkAgents(workspace.root, folder) : [];
  for (const agent of agents) record(agent.name, agent);
  if (agents.every(({ status, isSetUp }) => status === "warning" && !isSetUp))
    await check("agents", workspace ? [] : ["repository"], () => failed("No agent is set up here. Run `ibid init`."));
  await check("path", [], checkPath);

  const root = workspace?.root ?? folder;
  const flags = enableMemory ? ["--enable-memory"] : [];
  const ready = agents.filter(({ status, isSetUp }) => isSetUp && status !== "failed").map(({ name }) => name);
  await check("mcp", ["switch", "sign-in"], () => checkStdioServer(root, flags));
  await check("hook", ["switch", "recall"], () => checkHooks(root, ready.length > 0 ? ready : ["claude-code"], flags));
  return checks;
}

/** A value too short to be a token would match ordinary words. */
function withoutToken(line: string, token = ""): string {
  return token.length < 12 ? line : line.replaceAll(token, "[token]");
}

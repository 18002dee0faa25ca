import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { loadConfig } from "../base/config.ts";
import { lockFolder } from "../base/data-folder.ts";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { rememberPerson } from "../operations/accounts/sign-in.ts";
import { authenticate, createToken } from "../operations/admin/tokens.ts";
import type { Context } from "../operations/context.ts";
import { awaitReading } from "../operations/learning/read-repository.ts";
import { catchUpAndWait } from "../operations/system/request-catch-up.ts";
import { OPERATOR, serverVariables } from "../sandbox/server-variables.ts";
import { type Sandbox, startSandbox } from "../sandbox/start-sandbox.ts";
import { playStory } from "../sandbox/story.ts";
import { startPages } from "../server/pages.ts";
import { startServer } from "../server/start-server.ts";
import { printNotice } from "./output.ts";
import { closeOnSignal } from "./shutdown.ts";

interface DemoOptions {
  port: number;
  dataDir: string;
  repo?: string;
  empty?: boolean;
  json?: boolean;
}

/** After this the demo prints its welcome anyway, and its page shows that the repository is still being read. */
const READING_TIMEOUT_MS = 30_000;

export async function demo(options: DemoOptions): Promise<void> {
  const dataDir = resolve(options.dataDir);
  const unlock = await lockFolder(dataDir);
  printNotice("Starting the demo…");
  const sandbox = await openSandbox(join(dataDir, "github"), options.port && options.port + 1);
  // Only these two environment variables are used: the demo must never reach a real database or a real App.
  const { LOG_LEVEL = "warn", IBID_RATE_LIMIT } = process.env;
  const variables = { PORT: `${options.port}`, IBID_DATA_DIR: join(dataDir, "server"), LOG_LEVEL, IBID_RATE_LIMIT };
  const server = await startServer(loadConfig({ ...serverVariables(sandbox), ...variables }), { startPages });
  const close = async () => {
    await server.close();
    await sandbox.close();
    await unlock();
  };
  closeOnSignal(close);
  try {
    const context = server.context as Context;
    sandbox.connect({ appUrl: server.url });
    await server.caughtUp;
    await sandbox.announceInstallations();
    const imported = options.repo === undefined ? undefined : await importRepository(sandbox, options.repo);
    const users = await tokensOfUsers(context, sandbox, join(dataDir, "tokens.json"));
    if (!options.empty)
      await playStory(sandbox, (login, ...call) => callIbid(server.url, users[login]?.ibidToken, ...call));
    await catchUpAndWait(context, { force: true });
    if (imported) await awaitReading(context, imported, READING_TIMEOUT_MS);
    const github = { url: sandbox.url, apiUrl: sandbox.apiUrl };
    const details = { url: server.url, github, webhookSecret: sandbox.app.webhookSecret, users };
    const featured = imported ?? (options.empty ? undefined : "acme/shop");
    process.stdout.write(`${options.json ? JSON.stringify(details) : welcome(details, featured)}\n`);
  } catch (error) {
    await close();
    throw error;
  }
}

function openSandbox(dataDir: string, port: number): Promise<Sandbox> {
  return startSandbox({ dataDir, port }).catch((error) => {
    if (!["EADDRINUSE", "EACCES", "ERR_SOCKET_BAD_PORT"].includes(`${errorCodeOf(error)}`)) throw error;
    const advice = "Choose others with --port, or --port 0.";
    throw new SetupError(`The stand-in for GitHub cannot listen on port ${port}. ${advice}`);
  });
}

async function importRepository(sandbox: Sandbox, path: string): Promise<string> {
  try {
    const { owner, name } = await sandbox.importRepository(resolve(path));
    return `${owner}/${name}`;
  } catch (error) {
    throw new SetupError(`--repo: ${(error as Error).message}`);
  }
}

async function callIbid(url: string, token: string | undefined, method: string, path: string, body?: object) {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  const answer = await response.text();
  if (!response.ok) throw new Error(`The demo's story was refused at ${method} ${path}: ${answer}`);
  return answer && JSON.parse(answer);
}

type Users = Record<string, { githubToken: string; ibidToken: string }>;

/** The server keeps only hashes, so the demo keeps its tokens itself, to print the same ones after a restart. */
async function tokensOfUsers(context: Context, sandbox: Sandbox, file: string): Promise<Users> {
  const earlier: Users = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => ({}));
  const users: Users = {};
  for (const { id, login, token: githubToken } of Object.values(sandbox.users)) {
    const actor = await rememberPerson(context, { userId: BigInt(id), login });
    const kept = earlier[login]?.ibidToken ?? "";
    const ibidToken = await authenticate(context, kept).then(
      () => kept,
      async () => (await createToken(context, actor, { type: "user" }, { name: "Demo", scope: "admin" })).token,
    );
    users[login] = { githubToken, ibidToken };
  }
  await writeFile(file, JSON.stringify(users), { mode: 0o600 });
  return users;
}

function welcome(demo: { url: string; github: { url: string }; users: Users }, repository: string | undefined): string {
  const recall = JSON.stringify({ repository });
  return `
Ibid is running at ${demo.url}
  Sign in as any of: ${Object.keys(demo.users).join(", ")}
  ${OPERATOR} is the operator, and sees jobs, installations and the model at ${demo.url}/admin
${repository ? `\nSee what it has learned at ${demo.url}/repos/${repository}\n` : ""}
Take the two-minute tour at ${demo.github.url}/${repository ?? ""}
  This stand-in for GitHub lets you comment on a line, merge, and push an edit.

Recall facts as an agent would:
  curl -s ${demo.url}/api/v1/recall -d '${recall}' \\
    -H 'Authorization: Bearer ${demo.users.writer?.ibidToken}'

Ctrl+C stops the demo.`;
}

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { addDays } from "../base/clock.ts";
import { loadConfig } from "../base/config.ts";
import { lockFolder } from "../base/data-folder.ts";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { rememberPerson } from "../operations/accounts/sign-in.ts";
import { authenticate, createToken } from "../operations/admin/tokens.ts";
import type { Context } from "../operations/context.ts";
import { awaitReading } from "../operations/learning/read-repository.ts";
import { flushUsage } from "../operations/recall/flush-usage.ts";
import { catchUpAndWait } from "../operations/system/request-catch-up.ts";
import { openSource } from "../sandbox/git/copy-history.ts";
import { OPERATOR, serverVariables } from "../sandbox/server-variables.ts";
import { type Sandbox, startSandbox } from "../sandbox/start-sandbox.ts";
import { playStory } from "../sandbox/story.ts";
import { startPages } from "../server/pages.ts";
import { startServer } from "../server/start-server.ts";
import { agentSteps, type Checkout, linkProgram } from "./demo-agent.ts";
import { printNotice } from "./output.ts";
import { closeOnSignal } from "./shutdown.ts";

interface DemoOptions {
  port: number;
  dataDir: string;
  repo?: string[];
  empty?: boolean;
  json?: boolean;
}

/** After this the demo prints its welcome anyway, and its page shows that the repository is still being read. */
const READING_TIMEOUT_MS = 30_000;
const TOKEN_NAME = "Demo";

export async function demo(options: DemoOptions): Promise<void> {
  const dataDir = resolve(options.dataDir);
  const paths = [...new Set(options.repo?.map((path) => resolve(path)))];
  // A wrong path fails at once, and not after the database has been created.
  for (const path of paths) await openSource(path).catch(refuseRepo);
  // The default folder may be inside the person's checkout, where it must not show as a change.
  if (await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch(() => undefined))
    await writeFile(join(dataDir, ".gitignore"), "*\n");
  const unlock = await lockFolder(dataDir);
  printNotice("Starting the demo…");
  const sandbox = await openSandbox(join(dataDir, "github"), options.port && options.port + 1);
  // Only these two environment variables are used: the demo must never reach a real database or a real App.
  const { LOG_LEVEL = "warn", IBID_RATE_LIMIT } = process.env;
  const variables = { PORT: `${options.port}`, IBID_DATA_DIR: join(dataDir, "server"), LOG_LEVEL, IBID_RATE_LIMIT };
  let daysAgo = 0;
  const clock = { now: () => addDays(new Date(), -daysAgo) };
  const server = await startServer(loadConfig({ ...serverVariables(sandbox), ...variables }), { startPages, clock });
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
    const checkouts: Checkout[] = [];
    for (const path of paths) {
      const { owner, name, shortfall } = await sandbox.importRepository(path).catch(refuseRepo);
      if (shortfall) printNotice(shortfall);
      checkouts.push({ path, repository: `${owner}/${name}` });
    }
    const users = await tokensOfUsers(context, sandbox, join(dataDir, "tokens.json"));
    if (!options.empty) {
      await playStory(sandbox, {
        call: (login, ...call) => callIbid(server.url, users[login]?.ibidToken, ...call),
        setDaysAgo: (days) => {
          daysAgo = days;
        },
      });
      await flushUsage(context);
    }
    await catchUpAndWait(context, { force: true });
    await Promise.all(checkouts.map(({ repository }) => awaitReading(context, repository, READING_TIMEOUT_MS)));
    // The demo's own use of its tokens must not show as a connected agent.
    await context.db.token.updateMany({ where: { name: TOKEN_NAME }, data: { lastUsedAt: null } });
    const bin = await linkProgram(join(dataDir, "bin"));
    const github = { url: sandbox.url, apiUrl: sandbox.apiUrl };
    const details = { url: server.url, github, webhookSecret: sandbox.app.webhookSecret, users, bin, checkouts };
    const featured = checkouts[0]?.repository ?? (options.empty ? undefined : "acme/shop");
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

function refuseRepo(error: Error): never {
  throw new SetupError(`--repo: ${error.message}`);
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
      async () => (await createToken(context, actor, { type: "user" }, { name: TOKEN_NAME, scope: "admin" })).token,
    );
    users[login] = { githubToken, ibidToken };
  }
  await writeFile(file, JSON.stringify(users), { mode: 0o600 });
  return users;
}

type Details = { url: string; github: { url: string }; users: Users; bin: string; checkouts: Checkout[] };

function welcome(demo: Details, repository: string | undefined): string {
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
${demo.checkouts.map((checkout) => agentSteps(demo, `${demo.users.writer?.ibidToken}`, checkout)).join("")}
Ctrl+C stops the demo.`;
}

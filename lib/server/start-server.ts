import { once } from "node:events";
import { createServer, type Server as HttpServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setFlagsFromString } from "node:v8";
import { type Clock, systemClock } from "../base/clock.ts";
import type { Config } from "../base/config.ts";
import { folderSecret, lockFolder } from "../base/data-folder.ts";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { createKeyring } from "../base/keyring.ts";
import { createLog, type Log } from "../base/log.ts";
import { openDatabase } from "../db/database.ts";
import { defaultRetryPolicy, type RetryPolicy } from "../db/queue.ts";
import { runGit } from "../git/run-git.ts";
import type { Context } from "../operations/context.ts";
import { createRequestListener } from "./http.ts";
import type { startPages } from "./pages.ts";
import { type Cleanup, startApp } from "./start-app.ts";

export interface ServerParts {
  startPages?: typeof startPages;
  clock?: Clock;
  log?: Log;
  retry?: RetryPolicy;
}

export interface Server {
  url: string;
  /** Undefined while no App is configured. */
  context: Context | undefined;
  /** Settles once installations have been compared with GitHub's. */
  caughtUp: Promise<void>;
  close(): Promise<void>;
}

const DRAIN_MS = 5000;

/** The one place where Ibid's parts are put together. */
export async function startServer(config: Config, parts: ServerParts = {}): Promise<Server> {
  // V8 would let garbage grow the heap fourfold, which a long export turns into hundreds of megabytes.
  setFlagsFromString("--heap-growing-percent=50");
  const cleanups: Cleanup[] = [];
  const close = async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };
  try {
    return { ...(await assemble(config, parts, (cleanup) => cleanups.push(cleanup))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(config: Config, parts: ServerParts, onClose: (cleanup: Cleanup) => void) {
  const { clock = systemClock, log = createLog(config.logLevel), retry = defaultRetryPolicy } = parts;
  await runGit(config.dataDir, ["version"]).catch(() => {
    throw new SetupError("git was not found. Install git 2.32 or later, and put it on the PATH.");
  });
  onClose(await lockFolder(config.dataDir));
  const keyring = createKeyring(config.secret ?? (await folderSecret(config.dataDir)));

  // The port comes first: the public URL may depend on it, and a taken one should not wait for the database.
  let answer: RequestListener = (_, response) =>
    response.writeHead(503, { "retry-after": "5" }).end("Ibid is starting.\n");
  const http = createServer((request, response) => answer(request, response));
  const url = await listen(http, config);
  onClose(() => stopListening(http));
  const publicUrl = config.publicUrl ?? url;

  const database = await openDatabase(config, log);
  onClose(database.close);

  const app =
    config.app && (await startApp(config, config.app, { database, keyring, clock, log, retry, publicUrl }, onClose));

  const { missing, githubUrl, githubApiUrl, oauth } = config;
  const { sessionSecret } = keyring;
  const pages = await parts.startPages?.(
    {
      operations: app?.operations,
      missing,
      publicUrl,
      githubUrl,
      githubApiUrl,
      oauth,
      sessionSecret,
    },
    url,
  );
  onClose(() => pages?.close());
  answer = createRequestListener({ config, log, db: database.db, app, pages });
  // Registered again so that it runs first: requests end before what they use is closed.
  onClose(() => stopListening(http));
  return { url: publicUrl, context: app?.context, caughtUp: app?.caughtUp ?? Promise.resolve() };
}

async function listen(http: HttpServer, { port, host }: Config): Promise<string> {
  try {
    await once(http.listen(port, host), "listening");
  } catch (error) {
    const cause = errorCodeOf(error) === "EADDRINUSE" ? "it is in use" : errorCodeOf(error);
    throw new SetupError(`Cannot listen on port ${port} of ${host}: ${cause}. Choose another with --port or --host.`);
  }
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host.includes(":") ? `[${host}]` : host;
  return `http://${name}:${(http.address() as AddressInfo).port}`;
}

async function stopListening(http: HttpServer): Promise<void> {
  if (!http.listening) return;
  const impatience = setTimeout(() => http.closeAllConnections(), DRAIN_MS);
  await once(http.close(), "close");
  clearTimeout(impatience);
}

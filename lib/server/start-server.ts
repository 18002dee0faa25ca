import { setFlagsFromString } from "node:v8";
import { type Clock, systemClock } from "../base/clock.ts";
import type { Config } from "../base/config.ts";
import { folderSecret, lockFolder } from "../base/data-folder.ts";
import { SetupError } from "../base/errors.ts";
import { createLog, type Log, withLogFields } from "../base/log.ts";
import { followProxyVariables } from "../base/proxy.ts";
import { openDatabase } from "../db/database.ts";
import { defaultRetryPolicy, type RetryPolicy } from "../db/queue.ts";
import { loadKeyring, recordSecret } from "../db/stored-keys.ts";
import { shareCertificatesWithGit } from "../git/certificates.ts";
import { runGit } from "../git/run-git.ts";
import { bindSetup } from "../operations/system/setup.ts";
import { withStoredApp } from "../operations/system/stored-app.ts";
import { awaitApp } from "./await-app.ts";
import { startDatabaseMaintenance } from "./database-maintenance.ts";
import { createRequestListener } from "./http.ts";
import { listen } from "./listener.ts";
import type { startPages } from "./pages.ts";
import { type App, type Cleanup, startApp } from "./start-app.ts";

export interface ServerParts {
  startPages?: typeof startPages;
  clock?: Clock;
  log?: Log;
  retry?: RetryPolicy;
}

/** Starts every part of the server. `close` stops them in reverse order. */
export async function startServer(config: Config, parts: ServerParts = {}) {
  // V8 would let garbage grow the heap fourfold, which a long export turns into hundreds of megabytes.
  setFlagsFromString("--heap-growing-percent=50");
  const { log = createLog(config.logLevel) } = parts;
  const cleanups: Cleanup[] = [];
  const close = async () => {
    for (let cleanup = cleanups.pop(); cleanup; cleanup = cleanups.pop())
      await Promise.resolve()
        .then(cleanup)
        .catch((error) => log.warn({ error }, "a part did not close cleanly"));
  };
  try {
    return { ...(await assemble(config, { ...parts, log }, (cleanup) => cleanups.push(cleanup))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(given: Config, parts: ServerParts & { log: Log }, onClose: (cleanup: Cleanup) => void) {
  const { clock = systemClock, log, retry = defaultRetryPolicy } = parts;
  await runGit(given.dataDir, ["version"]).catch(() => {
    throw new SetupError("git was not found. Install git 2.32 or later, and put it on the PATH.");
  });
  onClose(await lockFolder(given.dataDir));
  await shareCertificatesWithGit(given.dataDir);

  // The port comes first: the public URL may depend on it, and a port in use should fail before the database opens.
  const listener = await listen(given);
  onClose(listener.stop);
  const publicUrl = given.publicUrl ?? listener.url;
  // Next sends requests to this server, with the viewer's cookies, and those must not pass through a proxy.
  await followProxyVariables([new URL(listener.url).hostname]);

  const database = await openDatabase(given, log);
  onClose(database.close);
  await startDatabaseMaintenance(given, database, log, onClose);
  const secret = given.secret ?? (await folderSecret(given.dataDir));
  const keyring = await loadKeyring(database.pool, secret, log);
  const { db } = database;
  const setupContext = { config: given, db, keyring, clock, log, publicUrl };
  const metrics = given.metricsToken ? (await import("./observe/metrics.ts")).createMetrics(database) : undefined;

  let config = await withStoredApp(setupContext);
  await recordSecret(database.pool, secret);
  let app: App | undefined;
  const forPages = () => {
    const { missing, githubUrl, githubApiUrl, oauth } = config;
    return { operations: app?.operations, missing, githubUrl, githubApiUrl, oauth };
  };
  const setup = bindSetup(setupContext, async () => {
    await waiting?.poll();
    return app && config.app && { context: app.context, credentials: config.app, apiUrl: config.githubApiUrl };
  });
  const runtime = { ...forPages(), setup, publicUrl, sessionSecret: keyring.sessionSecret };
  const pages = await parts.startPages?.(runtime, listener.url, log);
  onClose(() => pages?.close());

  async function serve(settings: Config): Promise<void> {
    const services = { database, keyring, clock, log, retry, publicUrl };
    const { app: credentials } = settings;
    // The jobs must not inherit the id of the request that ended the set-up.
    app = credentials && (await withLogFields({}, () => startApp(settings, credentials, services, onClose)));
    config = settings;
    Object.assign(runtime, forPages());
    listener.answerWith(createRequestListener({ config, log, db, app, pages, metrics }));
    app?.requestMissedWebhooks();
    // Registered again so that it runs first: requests end before what they use is closed.
    onClose(listener.stop);
  }

  const waiting = config.app ? undefined : await awaitApp(setupContext, serve);
  onClose(() => waiting?.stop());
  await serve(config);
  log.info({ address: listener.url }, "the server has started");
  onClose(() => log.info("the server is stopping"));
  return {
    url: publicUrl,
    /** The one-time link of a server that started without an App. */
    setupUrl: waiting?.setupUrl,
    /** The environment variables that the App and sign-in still need. */
    missing: config.missing,
    context: app?.context,
    caughtUp: app?.caughtUp ?? Promise.resolve(),
  };
}

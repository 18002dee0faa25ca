import { join } from "node:path";
import { resumeRestoredJobs } from "../backup/jobs.ts";
import { createAsyncCache } from "../base/async-cache.ts";
import type { AppCredentials, Config } from "../base/config.ts";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import { createRecentVisitors } from "../base/recent-visitors.ts";
import { repeat } from "../base/repeat.ts";
import type { Database } from "../db/database.ts";
import { type RetryPolicy, startQueue } from "../db/queue.ts";
import { createMirrors } from "../git/mirror-cache.ts";
import { connectToGitHub } from "../github/gateway.ts";
import { createModelHealth } from "../llm/health.ts";
import type { Context } from "../operations/context.ts";
import { bindOperations } from "../operations/index.ts";
import { createMemoryCaches } from "../operations/memories/memory-cache.ts";
import { UsageBuffer } from "../operations/memories/usage-buffer.ts";
import { flushUsage } from "../operations/recall/flush-usage.ts";
import { logRefusal } from "../operations/system/log-refusal.ts";
import { catchUpAndWait, requestRedelivery } from "../operations/system/request-catch-up.ts";
import { scanMemories } from "../operations/system/scan-memories.ts";
import { startJobs } from "./jobs.ts";
import { keepSweepingMirrors } from "./sweep-mirrors.ts";

export type Cleanup = () => unknown;

/** The services that exist before a GitHub App is configured. */
interface BaseServices extends Pick<Context, "keyring" | "clock" | "log" | "publicUrl"> {
  database: Database;
  retry: RetryPolicy;
}

export type App = Awaited<ReturnType<typeof startApp>>;

const ROLE_CACHE_MS = 60_000;
const USAGE_FLUSH_MS = 15_000;

/** Builds the parts that need a GitHub App, and starts the jobs. */
export async function startApp(
  config: Config,
  credentials: AppCredentials,
  { database, retry, ...services }: BaseServices,
  onClose: (cleanup: Cleanup) => void,
) {
  const { clock, log } = services;
  const { probot, github } = await connectToGitHub(credentials, config.githubApiUrl, {
    clock,
    writes: config.githubWrites,
    onRefusal: (refusal) => void logRefusal(context, refusal),
  });
  const mirrors = createMirrors(join(config.dataDir, "mirrors"), { maxBytes: config.gitCacheBytes, log });
  onClose(mirrors.close);
  const queue = await startQueue(database, log, retry);
  const { githubUrl, allowedAccounts, enterpriseOwners, operators } = config;
  const context: Context = {
    ...services,
    db: database.db,
    hot: database.hot,
    relay: database.relay,
    memoryCaches: createMemoryCaches(),
    usage: new UsageBuffer(clock),
    queue,
    github,
    mirrors,
    githubUrl,
    allowedAccounts,
    enterpriseOwners,
    operators,
    model: { timeoutMs: config.modelTimeoutSeconds * 1000, health: createModelHealth(clock) },
    recent: createAsyncCache({ max: 50_000, expiry: { clock, afterMs: ROLE_CACHE_MS } }),
    recentVisitors: createRecentVisitors(clock, 3_600_000),
    oneAtATime: createKeyedMutex<string>(),
  };
  // Jobs count usage too, so the last flush follows their end.
  onClose(() => flushUsage(context));
  onClose(repeat(USAGE_FLUSH_MS, () => flushUsage(context)));
  onClose(queue.stop);
  await resumeRestoredJobs(database, queue);
  onClose(keepSweepingMirrors(context));
  await scanMemories(context);
  await startJobs(context, probot);
  const closing = new AbortController();
  const report = (error: unknown) => log.error({ error }, "catching up could not begin");
  // With the embedded database there is no other server, so every start follows downtime.
  const caughtUp = catchUpAndWait(context, { force: database.embedded }, closing.signal).catch(report);
  onClose(() => {
    closing.abort();
    return caughtUp;
  });
  return {
    context,
    operations: bindOperations(context),
    webhookSecret: credentials.webhookSecret,
    /** Settles once installations and their repositories have been compared with GitHub's, or that has failed or must wait. */
    caughtUp,
    /** Asks GitHub to redeliver missed webhooks. Call it only once the server accepts them. */
    requestMissedWebhooks: () => void requestRedelivery(context).catch(report),
  };
}

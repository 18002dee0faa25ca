import type { AsyncCache } from "../base/async-cache.ts";
import type { Clock } from "../base/clock.ts";
import type { Config } from "../base/config.ts";
import type { Keyring } from "../base/keyring.ts";
import type { Log } from "../base/log.ts";
import type { RecentVisitors } from "../base/recent-visitors.ts";
import type { Db } from "../db/database.ts";
import type { HotQueries } from "../db/hot-queries.ts";
import type { Queue } from "../db/queue.ts";
import type { Relay } from "../db/relay.ts";
import type { Mirrors } from "../git/mirror-cache.ts";
import type { GitHub } from "../github/gateway.ts";
import type { ModelHealth } from "../llm/health.ts";
import type { MemoryCaches } from "./memories/memory-cache.ts";
import type { UsageBuffer } from "./memories/usage-buffer.ts";

/** The dependencies of every operation. lib/server/start-app.ts builds it. */
export interface Context extends Pick<Config, "githubUrl" | "allowedAccounts" | "enterpriseOwners" | "operators"> {
  db: Db;
  hot: HotQueries;
  relay: Relay;
  memoryCaches: MemoryCaches;
  usage: UsageBuffer;
  queue: Queue;
  github: GitHub;
  mirrors: Mirrors;
  keyring: Keyring;
  clock: Clock;
  log: Log;
  publicUrl: string;
  /** The timeout and circuit breaker for the model. The choice of model is in the database. */
  model: { timeoutMs: number; health: ModelHealth };
  /**
   * A cache with a lifetime of one minute. Keys include a database version, so a webhook invalidates entries on every
   * server.
   */
  recent: AsyncCache;
  /** Who asked for each repository in the last hour. */
  recentVisitors: RecentVisitors;
  /** An in-process mutex by key, which avoids needless conflicts. Across processes, database locks keep writes correct. */
  oneAtATime<T>(key: string, task: () => Promise<T>): Promise<T>;
}

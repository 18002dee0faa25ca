import type { AsyncCache } from "../base/async-cache.ts";
import type { Clock } from "../base/clock.ts";
import type { Keyring } from "../base/keyring.ts";
import type { Log } from "../base/log.ts";
import type { Db } from "../db/database.ts";
import type { HotQueries } from "../db/hot-queries.ts";
import type { Queue } from "../db/queue.ts";
import type { Relay } from "../db/relay.ts";
import type { Mirrors } from "../git/mirror.ts";
import type { GitHub } from "../github/gateway.ts";
import type { ModelHealth } from "../llm/health.ts";
import type { MemoryCaches } from "./memories/memory-cache.ts";

/** What every operation works with. It is put together in lib/server/start-server.ts. */
export interface Context {
  db: Db;
  hot: HotQueries;
  relay: Relay;
  memoryCaches: MemoryCaches;
  queue: Queue;
  github: GitHub;
  mirrors: Mirrors;
  keyring: Keyring;
  clock: Clock;
  log: Log;
  publicUrl: string;
  githubUrl: string;
  allowedAccounts: string[] | undefined;
  enterpriseOwners: string[];
  operators: string[];
  /** Which model, if any, is in the database. */
  model: { timeoutMs: number; health: ModelHealth };
  /** For a minute at most. Keys carry a version from the database, so that an event ends an entry on every server. */
  recent: AsyncCache;
  /** Saves this process from racing itself. Correctness across processes rests on the database. */
  oneAtATime<T>(key: string, task: () => Promise<T>): Promise<T>;
}

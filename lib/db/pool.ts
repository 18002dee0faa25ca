import pg from "pg";
import type { Log } from "../base/log.ts";
import { markAsConnectionFault } from "./unreachable.ts";

type Connected = Parameters<pg.Pool["connect"]>[0];

/** Without an error listener, a checked-out connection that breaks would crash the process. Its query still rejects. */
class Client extends pg.Client {
  constructor(config?: string | pg.ClientConfig) {
    super(config);
    this.on("error", markAsConnectionFault);
  }
}

class Pool extends pg.Pool {
  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Connected): void;
  override connect(callback?: Connected): Promise<pg.PoolClient> | undefined {
    if (!callback) return super.connect().catch((error) => Promise.reject(markAsConnectionFault(error)));
    super.connect((error, client, release) => callback(markAsConnectionFault(error), client, release));
    return undefined;
  }
}

/** A pool that survives a database restart, and marks its errors for `isDatabaseUnreachable`. */
export function createPool(config: pg.PoolConfig, log: Log): pg.Pool {
  const pool = new Pool({ ...config, Client });
  pool.on("error", (error) => log.warn({ error }, "an idle database connection broke"));
  return pool;
}

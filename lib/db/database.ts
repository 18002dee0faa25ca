import { join } from "node:path";
import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { packagePath } from "../base/package-path.ts";
import { startEmbeddedServer } from "./embedded.ts";
import { type Prisma, PrismaClient } from "./generated/client.ts";
import { createHotQueries, type HotQueries } from "./hot-queries.ts";
import { migrate } from "./migrate.ts";
import { createPool } from "./pool.ts";
import { createRelay, noRelay, type Relay } from "./relay.ts";
import { cannotConnect } from "./session.ts";

const INSUFFICIENT_PRIVILEGE = "42501";

export type Db = PrismaClient;

/** The embedded database has one connection: inside a transaction, make no network call and use no other client. */
export type Tx = Prisma.TransactionClient;

export interface Database {
  db: Db;
  hot: HotQueries;
  pool: pg.Pool;
  relay: Relay;
  embedded: boolean;
  close(): Promise<void>;
}

export interface DatabaseSettings {
  databaseUrl: string | undefined;
  dataDir: string;
  databaseConnections?: number;
}

export async function openDatabase(
  { databaseUrl, dataDir, databaseConnections }: DatabaseSettings,
  log: Log,
): Promise<Database> {
  const embedded = databaseUrl ? undefined : await startEmbeddedServer(join(dataDir, "database"), log);
  const connections = embedded
    ? { ...embedded.poolConfig, idleTimeoutMillis: 0 }
    : {
        connectionString: databaseUrl,
        max: databaseConnections,
        connectionTimeoutMillis: 15_000,
        // After a failover the old host may never answer, not even to close the connection.
        keepAlive: true,
        keepAliveInitialDelayMillis: 10_000,
      };
  // Prisma sends times without a zone, which the server would otherwise read in its own.
  // The embedded database has one session, which keeps what an earlier connection prepared.
  const sessionSetup = `SET TIME ZONE 'UTC'${embedded ? "; DEALLOCATE ALL" : ""}`;
  const pool = createPool({ ...connections, onConnect: (client) => client.query(sessionSetup) }, log);
  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  });
  const close = async () => {
    await db.$disconnect();
    await pool.end();
    await embedded?.stop();
  };
  try {
    await pool.query("SELECT 1").catch((error) => Promise.reject(cannotConnect(error)));
    await migrate(pool, packagePath("prisma", "migrations"));
  } catch (error) {
    await close();
    if (errorCodeOf(error) !== INSUFFICIENT_PRIVILEGE) throw error;
    throw new SetupError(
      `PostgreSQL refused: ${(error as Error).message}. Make DATABASE_URL's role the database's owner.`,
    );
  }
  const hot = createHotQueries(pool, embedded !== undefined);
  const relay = embedded ? noRelay : createRelay(pool);
  return { db, hot, pool, relay, embedded: embedded !== undefined, close };
}

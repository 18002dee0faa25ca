import type pg from "pg";
import { repeat } from "../base/repeat.ts";
import { connect } from "./session.ts";

/** An advisory lock that running servers hold shared, and that a restore takes exclusively. */
const PRESENCE_LOCK = 72_707_401;
const CHECK_EVERY_MS = 2000;

/** Identifies the database by its first migration's id, which a restore regenerates. */
async function identityOf(client: pg.Client): Promise<string> {
  const { rows } = await client.query("SELECT id FROM _prisma_migrations ORDER BY migration_name LIMIT 1");
  return rows[0].id;
}

/**
 * Holds the shared lock that blocks a restore while this server runs. A restore can still happen while the connection
 * is down. That resets the versions on which the caches depend, so `onReplaced` must stop the server.
 */
export async function holdServerLock(databaseUrl: string, onReplaced: () => void): Promise<() => Promise<void>> {
  let client: pg.Client | undefined;
  const disconnect = async () => {
    await client?.end();
    client = undefined;
  };
  const holdLock = async () => {
    try {
      if (!client) {
        client = await connect({ connectionString: databaseUrl, query_timeout: 15_000 });
        await client.query("SELECT pg_advisory_lock_shared($1)", [PRESENCE_LOCK]);
      }
      return await identityOf(client);
    } catch (error) {
      await disconnect();
      throw error;
    }
  };
  const identity = await holdLock();
  const stop = repeat(CHECK_EVERY_MS, async () => {
    if ((await holdLock().catch(() => identity)) !== identity) onReplaced();
  });
  return async () => {
    await stop();
    // Behind a pooler the session outlives this connection.
    await client?.query("SELECT pg_advisory_unlock_shared($1)", [PRESENCE_LOCK]).catch(() => undefined);
    await disconnect();
  };
}

/** False if a server is running. Otherwise none can start until the transaction ends. */
export async function excludeServers(client: pg.ClientBase): Promise<boolean> {
  const { rows } = await client.query("SELECT pg_try_advisory_xact_lock($1) AS alone", [PRESENCE_LOCK]);
  return rows[0].alone;
}

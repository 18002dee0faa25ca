import type pg from "pg";

/** Broadcasts short messages between servers with LISTEN/NOTIFY. They reach only current listeners, and are not stored. */
export interface Relay {
  send(message: string): Promise<void>;
  /** Listens while `work` runs. */
  listening<T>(hear: (message: string) => void, work: () => Promise<T>): Promise<T>;
}

const CHANNEL = "ibid_relay";

/** With the embedded database there is only one server. */
export const noRelay: Relay = { send: async () => undefined, listening: (_, work) => work() };

/** All listeners share one connection, which is released when the last one leaves. */
export function createRelay(pool: pg.Pool): Relay {
  let line: { listeners: Set<(message: string) => void>; client: Promise<pg.PoolClient> } | undefined;

  function openLine() {
    const listeners = new Set<(message: string) => void>();
    const forget = () => {
      if (line?.listeners === listeners) line = undefined;
    };
    const client = pool.connect().then(async (connection) => {
      connection.once("error", forget);
      connection.on("notification", ({ payload = "" }) => {
        for (const hear of listeners) hear(payload);
      });
      await connection.query(`LISTEN ${CHANNEL}`).catch((error) => {
        connection.release(true);
        throw error;
      });
      return connection;
    });
    client.catch(forget);
    return { listeners, client };
  }

  return {
    async send(message) {
      await pool.query("SELECT pg_notify($1, $2)", [CHANNEL, message]);
    },
    async listening(hear, work) {
      line ??= openLine();
      const own = line;
      own.listeners.add(hear);
      const client = await own.client;
      try {
        return await work();
      } finally {
        own.listeners.delete(hear);
        if (own.listeners.size === 0) {
          if (line === own) line = undefined;
          client.release(true);
        }
      }
    },
  };
}

import type pg from "pg";

/** Broadcasts short messages between servers with LISTEN/NOTIFY. They reach only current listeners, and are not stored. */
export interface Relay {
  send(message: string): Promise<void>;
  /** Listens while `work` runs. */
  listening<T>(listener: (message: string) => void, work: () => Promise<T>): Promise<T>;
}

const CHANNEL = "ibid_relay";

/** With the embedded database there is only one server. */
export const noRelay: Relay = { send: async () => undefined, listening: (_, work) => work() };

/** All listeners share one connection, which is released when the last one leaves. */
export function createRelay(pool: pg.Pool): Relay {
  let subscription: { listeners: Set<(message: string) => void>; client: Promise<pg.PoolClient> } | undefined;

  function subscribe() {
    const listeners = new Set<(message: string) => void>();
    const forget = () => {
      if (subscription?.listeners === listeners) subscription = undefined;
    };
    const client = pool.connect().then(async (connection) => {
      connection.once("error", forget);
      connection.on("notification", ({ payload = "" }) => {
        for (const listener of listeners) listener(payload);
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
    async listening(listener, work) {
      subscription ??= subscribe();
      const own = subscription;
      own.listeners.add(listener);
      const client = await own.client;
      try {
        return await work();
      } finally {
        own.listeners.delete(listener);
        if (own.listeners.size === 0) {
          if (subscription === own) subscription = undefined;
          client.release(true);
        }
      }
    },
  };
}

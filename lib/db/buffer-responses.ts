import type { PGlite } from "@electric-sql/pglite";

/** Parse, Bind, Describe, Execute and Close, which a client always follows with a Sync or a Flush. */
const awaitsSync = new Set(Buffer.from("PBDEC"));

/**
 * The socket server writes each message's answer by itself, so one query wakes the other thread five times. This holds
 * them back until the query's end, as PostgreSQL does.
 */
export function bufferResponses(db: PGlite): void {
  const run = db.execProtocolRawStream.bind(db);
  let held: Buffer[] = [];
  db.execProtocolRawStream = async (message, options) => {
    // A new connection's first message has no type, and must not get what was held for a broken one.
    if (message[0] === 0) held = [];
    await run(message, { ...options, onRawData: (data) => held.push(Buffer.from(data)) });
    if (awaitsSync.has(message[0] ?? 0)) return;
    options.onRawData(Buffer.concat(held));
    held = [];
  };
}

import type { PGlite } from "@electric-sql/pglite";

/** Parse, Bind, Describe, Execute and Close, which a client always follows with a Sync or a Flush. */
const awaitsSync = new Set(Buffer.from("PBDEC"));

/**
 * The socket server writes the response to each protocol message separately, so one query wakes the main thread five
 * times. This buffers them until the end of the query, as PostgreSQL does.
 */
export function bufferResponses(db: PGlite): void {
  const run = db.execProtocolRawStream.bind(db);
  let held: Buffer[] = [];
  db.execProtocolRawStream = async (message, options) => {
    // A startup message has no type byte. Drop what was buffered for the previous, broken connection.
    if (message[0] === 0) held = [];
    await run(message, { ...options, onRawData: (data) => held.push(Buffer.from(data)) });
    if (awaitsSync.has(message[0] ?? 0)) return;
    options.onRawData(Buffer.concat(held));
    held = [];
  };
}

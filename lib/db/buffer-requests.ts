import type { PGlite } from "@electric-sql/pglite";

/** Parse, Bind, Describe, Execute and Close, which a client always follows with a Sync or a Flush. */
const awaitsSync = new Set(Buffer.from("PBDEC"));

/**
 * The socket server runs and answers each protocol message separately, so one query wakes the main thread five times.
 * This runs a query's messages together, and writes one response.
 */
export function bufferRequests(db: PGlite): void {
  const run = db.execProtocolRawStream.bind(db);
  let messages: Uint8Array[] = [];
  db.execProtocolRawStream = async (message, options) => {
    // A startup message has no type byte. Drop what was buffered for the previous, broken connection.
    if (message[0] === 0) messages = [];
    messages.push(message);
    if (awaitsSync.has(message[0] ?? 0)) return;
    const responses: Buffer[] = [];
    const request = Buffer.concat(messages.splice(0));
    await run(request, { ...options, onRawData: (data) => responses.push(Buffer.from(data)) });
    options.onRawData(Buffer.concat(responses));
  };
}

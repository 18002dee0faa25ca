export interface Download {
  headers: Record<string, string>;
  /** JSON Lines, read from the database as fast as they are taken. */
  body: ReadableStream<Uint8Array>;
}

export function downloadOf(fileName: string, chunks: AsyncGenerator<string>): Download {
  return {
    headers: {
      "content-type": "application/x-ndjson; charset=utf-8",
      "content-disposition": `attachment; filename="${fileName}.jsonl"`,
      "cache-control": "no-store",
    },
    body: streamOf(chunks),
  };
}

/** Asks for each chunk only when it is read, so the work stops when the connection closes. */
export function streamOf(chunks: AsyncGenerator<string>): ReadableStream<Uint8Array> {
  async function pull(controller: ReadableStreamDefaultController) {
    const { done, value } = await chunks.next();
    if (done) controller.close();
    else controller.enqueue(Buffer.from(value));
  }
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

export const toJsonLines = (values: object[]) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

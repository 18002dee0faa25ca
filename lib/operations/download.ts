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
    body: new ReadableStream({
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
    }),
  };
}

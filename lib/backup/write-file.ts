import { createHash, randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { type FileHandle, open, realpath, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { renameDurably } from "../base/fsync.ts";

export type WriteLines = (lines: AsyncIterable<string[]>) => Promise<void>;

/** Writes atomically: `produce` writes a private temporary file, which is synced and then renamed. */
export async function writeBackupFile<T>(name: string, produce: (write: WriteLines) => Promise<T>): Promise<T> {
  const file = await realpath(name).catch(() => name);
  if ((await stat(file).catch(() => undefined))?.isFile() === false) {
    throw new SetupError(`${name} is not a regular file. Give the name of a file to write.`);
  }
  const explain = (error: unknown): never => {
    throw new SetupError(`Cannot write ${name} (${errorCodeOf(error)}). Check its folder, and the free space there.`);
  };
  const partial = `${file}.${randomBytes(4).toString("hex")}.partial`;
  const handle = await open(partial, "wx", 0o600).catch(explain);
  const discard = () => rmSync(partial, { force: true });
  process.once("exit", discard);
  try {
    const result = await produce((lines) =>
      pipeline(withChecksum(lines), createGzip({ level: 3, chunkSize: 2 ** 18 }), async (chunks) => {
        for await (const chunk of chunks) await handle.writeFile(chunk).catch(explain);
      }),
    );
    await publish(handle, partial, file).catch(explain);
    return result;
  } finally {
    await handle.close();
    discard();
    process.off("exit", discard);
  }
}

async function* withChecksum(batches: AsyncIterable<string[]>): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  for await (const lines of batches) {
    const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(""));
    hash.update(bytes);
    yield bytes;
  }
  yield Buffer.from(`${JSON.stringify({ sha256: hash.digest("hex") })}\n`);
}

async function publish(handle: FileHandle, partial: string, file: string): Promise<void> {
  await handle.sync();
  renameDurably(partial, file);
}

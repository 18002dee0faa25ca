import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { type Entry, FORMAT, type Header, headerSchema, recordSchema, type Totals, VERSION } from "./format.ts";

/** Twice the longest row, which is the largest webhook in hexadecimal. */
const MAX_LINE_BYTES = 2 ** 27;
const LINE_FEED = 10;
const BRACKET = 91;
const OPENING = `{"format":"${FORMAT}"`;

export interface Backup {
  header: Header;
  totals: Totals;
  /** Reads the file again. Throws, at the latest after the last entry, if the file has changed. */
  entries(): AsyncGenerator<Entry>;
}

/** Validates the whole file, so that a bad one is refused before any database is touched. */
export async function openBackup(file: string): Promise<Backup> {
  const found = await stat(file).catch((error) => {
    throw unreadable(file, error);
  });
  if (!found.isFile()) throw new SetupError(`${file} is not a regular file. Give a file that \`ibid backup\` wrote.`);
  const reading = readEntries(file);
  let step = await reading.next();
  while (!step.done) step = await reading.next();
  const { header, totals, checksum } = step.value;
  return {
    header,
    totals,
    async *entries() {
      if ((yield* readEntries(file)).checksum !== checksum) throw new SetupError(`${file} changed while it was read.`);
    },
  };
}

const notABackup = (file: string) =>
  new SetupError(`${file} is not a backup of Ibid. Give a file that \`ibid backup\` wrote.`);
const damaged = (file: string) => new SetupError(`${file} is cut short or corrupt. Use another copy of the backup.`);
const unreadable = (file: string, error: unknown) => new SetupError(`Cannot read ${file} (${errorCodeOf(error)}).`);

async function* readEntries(file: string): AsyncGenerator<Entry, Omit<Backup, "entries"> & { checksum: string }> {
  const hash = createHash("sha256");
  let header: Header | undefined;
  let totals: Totals | undefined;
  let checksum: string | undefined;
  try {
    for await (const line of linesOf(file)) {
      if (checksum) throw damaged(file);
      if (totals) {
        checksum = hash.digest("hex");
        if (JSON.parse(line.toString()).sha256 !== checksum) throw damaged(file);
        continue;
      }
      hash.update(line);
      if (!header) header = parseHeader(file, line.toString());
      else if (line[0] === BRACKET) yield line.toString();
      else {
        const record = recordSchema.parse(JSON.parse(line.toString()));
        if ("end" in record) totals = record.end;
        else yield record;
      }
    }
  } catch (error) {
    if (error instanceof SetupError) throw error;
    if (error instanceof Error && "syscall" in error) throw unreadable(file, error);
    throw !header && (error as Error).message === "incorrect header check" ? notABackup(file) : damaged(file);
  }
  if (!header || !totals || !checksum) throw damaged(file);
  return { header, totals, checksum };
}

function parseHeader(file: string, line: string): Header {
  if (!line.startsWith(OPENING)) throw notABackup(file);
  const header = JSON.parse(line);
  if (header.version > VERSION) {
    throw new SetupError(`The backup is from a newer release of Ibid (${header.release}). Run that release.`);
  }
  return headerSchema.parse(header);
}

/** Yields each line as bytes with its line feed, because that is what the checksum covers. */
async function* linesOf(file: string): AsyncGenerator<Buffer> {
  // An error in either stream is thrown by the loop below.
  const chunks = pipeline(createReadStream(file), createGunzip({ chunkSize: 2 ** 16 }), () => undefined);
  let unended: Buffer[] = [];
  let unendedBytes = 0;
  for await (const chunk of chunks as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      const rest = chunk.subarray(start, end + 1);
      yield unended.length > 0 ? Buffer.concat([...unended, rest]) : rest;
      unended = [];
      unendedBytes = 0;
      start = end + 1;
    }
    unended.push(chunk.subarray(start));
    unendedBytes += chunk.length - start;
    if (unendedBytes > MAX_LINE_BYTES) throw damaged(file);
  }
  if (unendedBytes > 0) throw damaged(file);
}

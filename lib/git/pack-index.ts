import { createHash } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import { CorruptMirror } from "./run-git.ts";

// The layout of a version 2 pack index: a header, a fan-out table of 256 counts, the sorted ids, and a final checksum.

const ID_BYTES = 20;
const COUNTS_AT = 8;
const IDS_AT = COUNTS_AT + 256 * 4;

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  return (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
}

/** Whether a pack index lists this full or abbreviated id. `checked` caches the checksum verifications. */
export async function indexLists(path: string, id: string, checked: Map<string, number>): Promise<boolean> {
  const file = await open(path);
  try {
    const { size, ctimeMs } = await file.stat();
    if (checked.get(path) !== ctimeMs) await checkSum(file, size);
    checked.set(path, ctimeMs);
    let low = 0;
    let high = (await bytesAt(file, IDS_AT - 4, 4)).readUInt32BE();
    while (low < high) {
      const middle = (low + high) >>> 1;
      const listed = (await bytesAt(file, IDS_AT + middle * ID_BYTES, ID_BYTES)).toString("hex");
      if (listed.startsWith(id)) return true;
      if (listed < id) low = middle + 1;
      else high = middle;
    }
    return false;
  } finally {
    await file.close();
  }
}

async function checkSum(file: FileHandle, size: number): Promise<void> {
  if (size < IDS_AT) throw new CorruptMirror("A pack's index is cut short");
  const hash = createHash("sha1");
  for await (const chunk of file.createReadStream({ start: 0, end: size - ID_BYTES - 1, autoClose: false })) {
    hash.update(chunk);
  }
  if (!hash.digest().equals(await bytesAt(file, size - ID_BYTES, ID_BYTES))) {
    throw new CorruptMirror("A pack's index does not match its checksum");
  }
}

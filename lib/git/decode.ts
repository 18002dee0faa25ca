import { isUtf8 } from "node:buffer";
import type { Work } from "../base/work.ts";
import { type Entry, splitLines, type TextFile } from "../citations/reader.ts";

const kindByMode: Record<string, Entry["kind"]> = { "40000": "folder", "040000": "folder", "160000": "submodule" };

/** A tree's entries as git stores them: mode, space, name, NUL and id, with one character for each byte. */
export function treeRecords(content: Buffer, idLength: number): string[] {
  const [text, records] = [content.toString("latin1"), [] as string[]];
  for (let offset = 0; offset < text.length; ) {
    const next = text.indexOf("\0", offset) + 1 + idLength / 2;
    records.push(text.slice(offset, next));
    offset = Math.max(next, offset + 1);
  }
  return records;
}

export function decodeRecord(record: string): [name: string, entry: Entry] {
  const [space, nameEnd] = [record.indexOf(" "), record.indexOf("\0")];
  const bytes = Buffer.from(record, "latin1");
  const kind = kindByMode[record.slice(0, space)] ?? "file";
  return [bytes.toString("utf8", space + 1, nameEnd), { kind, id: bytes.toString("hex", nameEnd + 1) }];
}

export interface CommitSummary {
  title: string;
  author: string;
  date: Date;
}

export function decodeCommit(content: Buffer): CommitSummary {
  const text = content.toString();
  const [, author = "", seconds = "0"] = /^author (.*?) ?<[^>]*> (\d{1,11})/m.exec(text) ?? [];
  return { title: /\n\n(.{0,200})/.exec(text)?.[1] ?? "", author, date: new Date(Number(seconds) * 1000) };
}

const BYTES_PER_STEP = 256 * 1024;

/** A text file's bytes without a byte order mark, and in UTF-8 if they were UTF-16. Null for a binary file. */
export function textBytes(content: Buffer): Buffer | null {
  const mark = content.length >= 2 && content.length % 2 === 0 ? content.readUInt16BE() : 0;
  const isUtf16 = mark === 0xfffe || mark === 0xfeff;
  const bytes = isUtf16
    ? Buffer.from((mark === 0xfeff ? Buffer.from(content).swap16() : content).toString("utf16le"))
    : content;
  if (bytes.includes(0)) return null;
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

/** What is not UTF-8 is read as one character for each byte, which keeps its lines and its ASCII right. */
export function* decodeText(content: Buffer): Work<TextFile | "binary"> {
  const bytes = textBytes(content);
  if (!bytes) return "binary";
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const parts: string[][] = [];
  for (let from = 0; from < bytes.length; ) {
    const to = bytes.indexOf(10, from + BYTES_PER_STEP) + 1 || bytes.length;
    parts.push(splitLines(bytes.toString(encoding, from, to)));
    from = to;
    yield;
  }
  return { lines: ([] as string[]).concat(...parts) };
}

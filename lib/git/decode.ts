import { isUtf8 } from "node:buffer";
import type { Work } from "../base/work.ts";
import { type Entry, type FileChange, splitLines, type TextFile } from "../citations/reader.ts";
import { decode, markedEncodingOf } from "../text/decode.ts";
import { GitError } from "./run-git.ts";

const kindByMode: Record<string, Entry["kind"]> = { "40000": "folder", "160000": "submodule" };

const ENTRIES_PER_STEP = 2000;

export function* decodeTree(content: Buffer, idLength: number): Work<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (let offset = 0, count = 0; offset < content.length; count++) {
    if (count % ENTRIES_PER_STEP === 0) yield;
    const space = content.indexOf(32, offset);
    const nameEnd = content.indexOf(0, space);
    const next = nameEnd + 1 + idLength / 2;
    if (space < 0 || nameEnd < 0 || next > content.length) throw new GitError("The tree is corrupt");
    entries.set(content.toString("utf8", space + 1, nameEnd), {
      kind: kindByMode[content.toString("latin1", offset, space)] ?? "file",
      id: content.toString("hex", nameEnd + 1, next),
    });
    offset = next;
  }
  return entries;
}

/** Reads the output of `git diff-tree -r -z`. Only files and links count, whose modes begin with 10 and 12. */
export function* decodeChanges(output: string): Work<FileChange[]> {
  const changes: FileChange[] = [];
  const record = /:(?:1[02]\d+()|\d+) (?:1[02]\d+()|\d+) (\w+) (\w+) \w+\0([^\0]*)\0/y;
  for (let match = record.exec(output), count = 0; match; match = record.exec(output), count++) {
    if (count % ENTRIES_PER_STEP === 0) yield;
    const before = match[1] === undefined ? null : (match[3] as string);
    const after = match[2] === undefined ? null : (match[4] as string);
    if (before !== after) changes.push({ path: match[5] as string, before, after });
  }
  return changes;
}

export type CommitSummary = ReturnType<typeof decodeCommit>;

export function decodeCommit(content: Buffer) {
  const text = content.toString();
  const [, author = "", seconds = "0"] = /(?:^|\n)author ([^<\n]*?) ?<[^<>\n]*> (\d{1,11})/.exec(text) ?? [];
  return { title: /\n\n(.{0,200})/.exec(text)?.[1] ?? "", author, date: new Date(Number(seconds) * 1000) };
}

const BYTES_PER_STEP = 256 * 1024;

/** A text file's bytes without a byte order mark, and in UTF-8 if they were UTF-16. Null for a binary file. */
export function textBytes(content: Buffer): Buffer | null {
  const encoding = markedEncodingOf(content);
  const isUtf16 = encoding?.startsWith("utf-16") && content.length % 2 === 0;
  const unmarked = encoding === "utf-8" ? content.subarray(3) : content;
  const bytes = encoding && isUtf16 ? Buffer.from(decode(content, encoding)) : unmarked;
  return bytes.includes(0) ? null : bytes;
}

/**
 * What is not UTF-8 is read as one character for each byte, which keeps its lines and its ASCII right.
 * Stored anchors hash this text, so it must not depend on a detected encoding.
 */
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

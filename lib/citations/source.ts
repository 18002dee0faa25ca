import { inSlices, memoized, memoizedWork, type Work } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { languageOf, nestsByIndentation, withoutComments } from "./comments.ts";
import type { CodeReader, TextFile } from "./reader.ts";

/** A text file, prepared for comparing. Hashes leave white space out. */
export interface Source {
  lines: readonly string[];
  /** The lines without their comments. */
  code: readonly string[];
  nestsByIndentation: boolean;
  hashes: Int32Array;
  /** The hash and the length of all that comes before each line, and last of the whole file. */
  hashBefore: Int32Array;
  lengthBefore: Int32Array;
}

/** Cited lines inside the file, or the part of it, that they were cited from. */
export interface Origin {
  source: Source;
  range: LineRange;
  /** False when the citation is of comments, which may then go on being comments. */
  isCode: boolean;
}

export const HASH_BASE = 16_777_619;
const CHARACTERS_PER_STEP = 200_000;

const sourcesByLanguage = memoized((file: TextFile) => memoizedWork((language: RegExp) => prepare(file, language)));

function* prepare({ lines }: TextFile, language: RegExp): Work<Source> {
  // One allocation for the three, since each takes memory outside the heap.
  const size = lines.length + 1;
  const numbers = new Int32Array(3 * size);
  const hashes = numbers.subarray(0, lines.length);
  const hashBefore = numbers.subarray(size, 2 * size);
  const lengthBefore = numbers.subarray(2 * size);
  for (let index = 0; index < lines.length; ) {
    index = hashLines({ lines, hashes, hashBefore, lengthBefore }, index);
    yield;
  }
  const code = yield* withoutComments(lines, language);
  return { lines, code, nestsByIndentation: nestsByIndentation(language), hashes, hashBefore, lengthBefore };
}

export function sourceOf(file: TextFile, path: string): Work<Source> {
  return sourcesByLanguage(file)(languageOf(path));
}

/** Null unless the blob is text. */
export async function readSource(reader: CodeReader, path: string, blobId: string | null): Promise<Source | null> {
  const file = blobId && (await reader.text(blobId));
  return file && typeof file !== "string" ? inSlices(sourceOf(file, path)) : null;
}

/** Hashes one step's worth of lines, and returns the index of the next. */
function hashLines(
  { lines, hashes, hashBefore, lengthBefore }: Omit<Source, "code" | "nestsByIndentation">,
  from: number,
): number {
  let to = from;
  for (let budget = CHARACTERS_PER_STEP; to < lines.length && budget > 0; to++)
    budget -= (lines[to] as string).length + 1;
  // Reading a buffer is several times faster than `charCodeAt` on lines, which are slices of a larger string.
  const bytes = Buffer.from(lines.slice(from, to).join(""), "utf16le");
  let running = hashBefore[from] as number;
  let length = lengthBefore[from] as number;
  for (let index = from, at = 0; index < to; index++) {
    let hash = 0;
    for (const end = at + 2 * (lines[index] as string).length; at < end; at += 2) {
      const unit = (bytes[at] as number) | ((bytes[at + 1] as number) << 8);
      // All ones, or 0 for white space, which multiplies by 1 and adds 0. A branch would be mispredicted at most spaces.
      const mask = (32 - unit) >> 31;
      const factor = (HASH_BASE & mask) | 1;
      hash = (Math.imul(hash, factor) + (unit & mask)) | 0;
      running = (Math.imul(running, factor) + (unit & mask)) | 0;
      length -= mask;
    }
    hashes[index] = hash;
    hashBefore[index + 1] = running;
    lengthBefore[index + 1] = length;
  }
  return to;
}

export function lineKey(line: string): string {
  return line.replace(/\s+/g, "");
}

export function linesIn(lines: readonly string[], range: LineRange): string[] {
  return lines.slice(range.start - 1, range.end);
}

export function isWithin(range: LineRange, index: number): boolean {
  return index >= range.start - 1 && index < range.end;
}

export function isBlank(source: Source, index: number): boolean {
  return source.lengthBefore[index] === source.lengthBefore[index + 1];
}

export function hasWord(line: string | undefined): boolean {
  return /[A-Za-z\d\u00c0-\u1fff\u3040-\ud7ff]/.test(line ?? "");
}

export function indentOf(line: string | undefined): number {
  if (line === undefined) return -1;
  for (let at = 0; at < line.length; at++) {
    const unit = line.charCodeAt(at);
    // A regular expression costs more per call, so it is kept for the rarer kinds of white space.
    if (unit !== 32 && unit !== 9) return unit > 32 && unit < 127 ? at : line.search(/\S/);
  }
  return -1;
}

export function hasCode(source: Source, range: LineRange): boolean {
  for (let index = range.start - 1; index < range.end; index++) if (indentOf(source.code[index]) >= 0) return true;
  return false;
}

/** What edits are compared by: a comment beside code neither hides an edit nor passes for the code. */
export function comparedLines(origin: Origin, source: Source): readonly string[] {
  return origin.isCode ? source.code : source.lines;
}

import { inSlices, memoizedWork, type Work } from "../base/work.ts";
import type { Anchor, Excerpt, LineRange } from "../domain/citation.ts";
import { isDocument } from "./comments.ts";
import type { CodeReader, Entry, TextFile } from "./reader.ts";
import { linesIn, type Source, sourceOf } from "./source.ts";
import { termsOfLines } from "./terms.ts";
import { excerptSource } from "./track-lines.ts";

/** The text that a citation covers, as written and without its comments. */
export interface Passage {
  lines: readonly string[];
  code: readonly string[];
  terms: Set<string>;
  codeTerms: Set<string>;
}

export interface Place {
  path: string;
  range: LineRange | null;
  entry: Entry;
}

export function* passageOf({ lines, code }: Pick<Source, "lines" | "code">): Work<Passage> {
  const terms = yield* termsOfLines(lines);
  const hasComments = code.some((line, index) => line !== lines[index]) || code.length !== lines.length;
  return { lines, code, terms, codeTerms: hasComments ? yield* termsOfLines(code) : terms };
}

const wholePassageOf = memoizedWork<Source, Passage>(passageOf);

function passageAt(source: Source, range: LineRange | null): Promise<Passage> {
  return inSlices(
    range
      ? passageOf({ lines: linesIn(source.lines, range), code: linesIn(source.code, range) })
      : wholePassageOf(source),
  );
}

export async function passageIn(file: TextFile, path: string, range: LineRange | null): Promise<Passage> {
  return passageAt(await inSlices(sourceOf(file, path)), range);
}

/** A folder's text is the names in it; a binary file has none. Null if the file is too large to read. */
export async function readPassage(reader: CodeReader, { path, range, entry }: Place): Promise<Passage | null> {
  const file = entry.kind === "file" ? await reader.text(entry.id) : "binary";
  if (file === "too_large") return null;
  if (file !== "binary") return passageIn(file, path, range);
  const names = entry.kind === "folder" ? await reader.names(entry.id) : [];
  return inSlices(passageOf({ lines: names, code: names }));
}

export async function excerptPassage(anchor: Pick<Anchor, "path" | "prose">, excerpt: Excerpt): Promise<Passage> {
  // An excerpt may begin inside a block comment, where its own text cannot show that.
  if (anchor.prose && !isDocument(anchor.path)) return inSlices(passageOf({ lines: excerpt.lines, code: [] }));
  const { source, range } = await excerptSource(excerpt, anchor.path);
  return passageAt(source, range);
}

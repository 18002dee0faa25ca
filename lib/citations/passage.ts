import type { Anchor, Excerpt, LineRange } from "../domain/citation.ts";
import { isDocument, withoutComments } from "./comments.ts";
import { linesIn } from "./locate.ts";
import { type CodeReader, type Entry, perFile, type TextFile } from "./reader.ts";
import { termsOf } from "./terms.ts";
import { fromExcerpt } from "./track.ts";

/** The text that a citation covers, as written and without its comments. */
export interface Passage {
  lines: readonly string[];
  code: readonly string[];
  terms(): { all: Set<string>; inCode: Set<string> };
}

export interface Place {
  path: string;
  range: LineRange | null;
  entry: Entry;
}

function passageOf(lines: readonly string[], code: readonly string[]): Passage {
  let terms: ReturnType<Passage["terms"]> | undefined;
  return { lines, code, terms: () => (terms ??= { all: termsOf(lines.join("\n")), inCode: termsOf(code.join("\n")) }) };
}

const wholeFilePassages = perFile(() => new Map<string, Passage>());

export function passageIn(file: TextFile, path: string, range: LineRange | null): Passage {
  const code = withoutComments(file, path);
  if (range) return passageOf(linesIn(file.lines, range), linesIn(code, range));
  const passage = wholeFilePassages(file).get(path) ?? passageOf(file.lines, code);
  wholeFilePassages(file).set(path, passage);
  return passage;
}

/** A folder's text is the names in it; a binary file has none. Null if the file is too large to read. */
export async function readPassage(reader: CodeReader, { path, range, entry }: Place): Promise<Passage | null> {
  if (entry.kind !== "file") {
    const names = entry.kind === "folder" ? await reader.names(entry.id) : [];
    return passageOf(names, names);
  }
  const file = await reader.text(entry.id);
  if (file === "too_large") return null;
  return file === "binary" ? passageOf([], []) : passageIn(file, path, range);
}

export function excerptPassage(anchor: Pick<Anchor, "path" | "prose">, excerpt: Excerpt): Passage {
  // An excerpt may begin inside a block comment, where its own text cannot show that.
  if (anchor.prose && !isDocument(anchor.path)) return passageOf(excerpt.lines, []);
  const { file, range } = fromExcerpt(excerpt, null);
  return passageIn(file, anchor.path, range);
}

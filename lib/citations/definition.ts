import { inSlices } from "../base/work.ts";
import type { Claims, LineRange } from "../domain/citation.ts";
import { type Passage, type Place, passageOf } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { hasWord, indentOf, linesIn, readSource, type Source } from "./source.ts";
import { findDefinition, lastLineOf } from "./symbols.ts";
import { termsOf } from "./terms.ts";

// Agents mostly cite one line, such as a function's first, and mean all that it opens.

const MAX_LINES = 400;
const MAX_LINE_LENGTH = 1000;
const MAX_CONSTANTS = 12;

const ITEM = String.raw`(?:\("[^()\n]{0,80}\)|"[^"\n]{0,80}"|'[^'\n]{0,80}'|[\w.:$/*-]{1,80})`;
const everyItem = new RegExp(ITEM, "g");
const loneItem = new RegExp(String.raw`^\s*(?:- ${ITEM}|${ITEM},?)\s*$`);
const list = new RegExp(String.raw`(?<![\w.:$/*-])${ITEM}(?:(?: ?[,|]\s{0,80}|\n {0,80}- )${ITEM}){1,200}`, "g");

const shapeOf = (line = "") => line.replace(/"[^"]{0,200}"|'[^']{0,200}'|[\w.]+/g, "x").replace(/(?<=\S) +|,$/g, "");

/** Three lines that differ only in their words and strings, as an enumeration's members do. */
function areAlike(lines: readonly string[]): boolean {
  return lines.length === 3 && hasWord(lines[0]) && lines.every((line) => shapeOf(line) === shapeOf(lines[0]));
}

/** The cited lines, with the rest of the block, section, decorated function or list that they leave open. */
export function definitionRange(code: readonly string[], range: LineRange): LineRange {
  const cited = linesIn(code, range);
  const depth = cited.reduce((least, line) => (indentOf(line) < 0 ? least : Math.min(least, indentOf(line))), Infinity);
  const opener = cited.findLastIndex((line) => indentOf(line) === depth && !/^\s*(?:[)\]}][;,)]*|end)\s*$/.test(line));
  if (opener < 0) return range;
  const below = code
    .slice(range.start - 1 + opener, range.end + MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH));
  let first = 0;
  while (/^\s*(?:@|#\[)/.test(below[first] ?? "") && lastLineOf(below, first) + 1 < below.length) {
    first = lastLineOf(below, first) + 1;
  }
  let last = lastLineOf(below, first);
  const lines = [code[range.start + opener + last - 2] ?? "", ...below.slice(last)];
  const isInList = (at: number) =>
    [lines[at], lines[at + 1]].every((line = "") => loneItem.test(line) && indentOf(line) >= depth) ||
    (range.end > range.start && areAlike(lines.slice(at - 1, at + 2)));
  for (let at = 1; isInList(at); at++) last++;
  return { start: range.start, end: Math.max(range.end, range.start + opener + last) };
}

export function constantsIn(lines: readonly string[]): string[] {
  return [...new Set(lines.join("\n").match(/\b[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,80}\b|\b[A-Z]{4,40}\b/g))];
}

/** The definition at some cited lines, and then those of the constants that they use from the same file. */
export async function definitionRanges(source: Source, range: LineRange): Promise<LineRange[]> {
  const own = definitionRange(source.code, range);
  const ranges = [own];
  for (const name of constantsIn(linesIn(source.code, own)).slice(0, MAX_CONSTANTS)) {
    if (await inSlices(findDefinition(source.code, name, own))) continue;
    const found = await inSlices(findDefinition(source.code, name));
    if (found && found.end - found.start < MAX_LINES) ranges.push(found);
  }
  return ranges;
}

/** Null for a whole file or folder. */
export async function readDefinition(reader: CodeReader, { path, range, entry }: Place): Promise<Passage | null> {
  const source = range && (await readSource(reader, path, entry.id));
  if (!source) return null;
  const ranges = await definitionRanges(source, range);
  const join = (lines: readonly string[]) => ranges.flatMap((each) => linesIn(lines, each));
  return inSlices(passageOf({ lines: join(source.lines), code: join(source.code) }));
}

/** Each list of short items, and each run of lines of one shape, as the terms of each item. */
function listsIn(code: readonly string[]): Set<string>[][] {
  const text = code.slice(0, MAX_LINES).filter((line) => indentOf(line) >= 0 && line.length < MAX_LINE_LENGTH);
  const items = (found: string) =>
    found
      .replace(/\n *- /g, ",")
      .match(everyItem)
      ?.filter((item) => !item.endsWith(":")) ?? [];
  const runs: string[][] = [];
  for (const [index, line] of text.entries()) {
    // Go gives only the first constant of a list a type and a value.
    const isBareName = loneItem.test(line) && indentOf(line) === indentOf(text[index - 1]);
    if (isBareName || shapeOf(line) === shapeOf(text[index - 1])) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  const lists = [...(text.join("\n").match(list) ?? []).map(items), ...runs.filter((run) => run.length > 2)];
  return lists.map((each) => each.map(termsOf));
}

/** The lists that a fact spells out: it names most items, the first and last among them, or gives their range. */
export function listsStated(terms: Set<string>, code: readonly string[]): Claims["lists"] {
  return listsIn(code).flatMap((items) => {
    const names = namesOfItems(terms, items);
    const ends = [names[0] ?? [], names.at(-1) ?? []].flat();
    const unnamed = names.filter((name) => !name).length;
    const isRange = ends.every((term) => /^\d/.test(term));
    return ends.length === 2 && (isRange || 2 * unnamed < items.length) ? { ends, unnamed } : [];
  });
}

/** For each item, a term of the fact that no other item has. */
function namesOfItems(terms: Set<string>, items: Set<string>[]): (string | undefined)[] {
  const own = [...terms].filter((term) => items.filter((item) => item.has(term)).length === 1);
  return items.map((item) => own.find((term) => item.has(term)));
}

/** Whether a stated list has gained an item that the fact does not name. */
export function hasGrown(
  terms: Set<string>,
  { ends, unnamed }: Claims["lists"][number],
  code: readonly string[],
): boolean {
  const same = listsIn(code).filter((items) => ends.every((term) => items.some((item) => item.has(term))));
  return same.length > 0 && same.every((items) => namesOfItems(terms, items).filter((name) => !name).length > unnamed);
}

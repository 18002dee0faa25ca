import { inSlices, inTurn } from "../base/work.ts";
import type { Anchor, LineRange } from "../domain/citation.ts";
import { constantsIn, definitionRange } from "./definition.ts";
import { ownersOf } from "./owners.ts";
import { indexes } from "./similarity.ts";
import { hasWord, isWithin, linesIn, readSource, type Source } from "./source.ts";
import { findDefinition } from "./symbols.ts";
import { termsOf } from "./terms.ts";
import type { Found } from "./track.ts";
import { anchoredSource, searchLike, sourceAt, type Tree } from "./tree.ts";

const MAX_NAMES = 60;
const MAX_CONSTANTS = 4;
const MAX_FILES_READ = 20;
const MARGIN_LINES = 6;
const MAX_LINES = 150;

export interface RelatedCode {
  path: string;
  source: Source;
  range: LineRange;
  /** The cited code uses it, and does not merely stand near it. */
  isUsed?: true;
}

const identifiersIn = (lines: readonly string[]) => new Set(lines.join("\n").match(/\b[A-Za-z_]\w{1,80}\b/g));

/**
 * Where parts of edited code may have gone: lines that moved, new lines beside it, the lines that it now stands under, and the variables,
 * helpers and constants that it has begun to use.
 */
export async function readRelatedCode(tree: Tree, anchor: Anchor, found: Found): Promise<RelatedCode[]> {
  const { path } = found;
  const source = found.range && (await readSource(tree.reader, path, found.entry.id));
  if (!source || !found.range || !anchor.range) return [];
  const earlier = await anchoredSource(tree.reader, anchor);
  const own = definitionRange(source.code, found.range);
  const related = earlier
    ? await inTurn(() => [...movedLines(anchor, earlier, source, own), ...newLinesBeside(found, earlier, source, own)])
    : [];
  if (anchor.prose) return related.map((range) => ({ path, source, range }));

  const first = own.start - 1 + Math.max(0, linesIn(source.code, own).findIndex(hasWord));
  for (const owner of ownersOf(source, first)) related.push({ start: owner + 1, end: owner + 1 });
  const before = earlier ? linesIn(earlier.code, definitionRange(earlier.code, anchor.range)) : anchor.excerpt?.lines;
  const known = await inTurn(() => identifiersIn(before ?? []));
  const used = await inTurn(() => identifiersIn(linesIn(source.code, own)));
  const definitions: RelatedCode[] = [];
  const names = [...used].filter((name) => !known.has(name)).slice(0, MAX_NAMES);
  const constants = constantsIn(names).slice(0, MAX_CONSTANTS);
  for (const name of names) {
    const range = await inSlices(findDefinition(source.code, name));
    if (!range && constants.includes(name)) definitions.push(...(await findConstant(tree, name, path)));
    if (range && range.end - range.start < MAX_LINES && !isWithin(own, range.start - 1))
      definitions.push({ path, source, range, isUsed: true });
  }
  return [...related.map((range) => ({ path, source, range })), ...definitions];
}

/** Cited lines with key terms that the file has as often as before and under the same line, but no longer beside the others. */
function movedLines({ range, codeTerms, proseTerms }: Anchor, earlier: Source, source: Source, own: LineRange) {
  const copies = ({ hashes }: Source, hash: number) => hashes.filter((each) => each === hash).length;
  const ownerOf = (file: Source, index: number) => file.hashes[ownersOf(file, index)[0] ?? -1];
  const keyTerms = new Set([...codeTerms, ...proseTerms]);
  const first = (range as LineRange).start - 1;
  const cited = linesIn(earlier.lines, range as LineRange).slice(0, MAX_LINES);
  return cited.flatMap((line, offset): LineRange[] => {
    const hash = earlier.hashes[first + offset] as number;
    const index = source.hashes.indexOf(hash);
    if (index < 0 || isWithin(own, index) || ![...termsOf(line)].some((term) => keyTerms.has(term))) return [];
    const isItself =
      ownerOf(source, index) === ownerOf(earlier, first + offset) && copies(source, hash) >= copies(earlier, hash);
    return isItself ? [{ start: index + 1, end: index + 1 }] : [];
  });
}

/** The tracker cannot tell exactly where an edit begins and ends. */
function newLinesBeside({ status, range }: Found, earlier: Source, source: Source, own: LineRange): LineRange[] {
  if (status !== "changed" || !range) return [];
  const beside = indexes(
    Math.max(0, range.start - 1 - MARGIN_LINES),
    Math.min(source.lines.length, range.end + MARGIN_LINES),
  );
  const added = beside.filter(
    (index) => !isWithin(own, index) && !earlier.hashes.includes(source.hashes[index] as number),
  );
  return added.map((index) => ({ start: index + 1, end: index + 1 }));
}

async function findConstant(tree: Tree, name: string, like: string): Promise<RelatedCode[]> {
  for (const path of (await searchLike(tree, name, like)).slice(0, MAX_FILES_READ)) {
    const file = await sourceAt(tree, path);
    const range = file && (await inSlices(findDefinition(file.source.code, name)));
    if (range && range.end - range.start < MAX_LINES) return [{ path, source: file.source, range, isUsed: true }];
  }
  return [];
}

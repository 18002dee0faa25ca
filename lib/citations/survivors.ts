import { inSlices, inTurn, type Work } from "../base/work.ts";
import type { Anchor, LineRange } from "../domain/citation.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import type { Tree } from "./claims.ts";
import { isDocument } from "./comments.ts";
import { constantsIn, definitionRange } from "./definition.ts";
import { testPath } from "./destinations.ts";
import { ownersOf } from "./owners.ts";
import { type Passage, passageOf } from "./passage.ts";
import type { CodeReader } from "./reader.ts";
import { best } from "./similarity.ts";
import { linesIn, readSource, type Source } from "./source.ts";
import { findDefinition } from "./symbols.ts";
import { termsOf } from "./terms.ts";
import type { Found } from "./track.ts";

// Code is often rewritten past recognition while the fact stays true. These look for what still bears it out.

const WINDOW_LINES = 12;
const MAX_NEW_LINES = 5000;
const MAX_FILES_READ = 5;
const MAX_CONSTANTS = 4;

async function sourceAt({ reader, commit }: Tree, path: string) {
  const entry = await reader.entry(commit, path);
  const source = entry?.kind === "file" && (await readSource(reader, path, entry.id));
  return source ? { path, entry, source } : null;
}

/** The indexes of the lines that an earlier version lacks. */
function newLines(source: Source, earlier: Source | null | undefined): number[] {
  const old = new Set(earlier?.hashes);
  return [...source.hashes.keys()].filter((index) => !old.has(source.hashes[index] as number)).slice(0, MAX_NEW_LINES);
}

async function anchoredSource(reader: CodeReader, { path, objectId }: Anchor): Promise<Source | null> {
  return objectId && (await reader.has(objectId)) ? readSource(reader, path, objectId) : null;
}

/** What the file of some edited code has gained, such as a helper or a variable that a part of it went into. */
export async function readAdditions(reader: CodeReader, anchor: Anchor, found: Found): Promise<Passage | null> {
  const earlier = found.range && (await anchoredSource(reader, anchor));
  const source = earlier && (await readSource(reader, found.path, found.entry.id));
  if (!source) return null;
  const added = await inTurn(() => newLines(source, earlier));
  const pick = (lines: readonly string[]) => added.map((index) => lines[index] as string);
  return inSlices(passageOf({ lines: pick(source.lines), code: pick(source.code) }));
}

/** The definitions, in any file, of the constants that edited code has begun to use. */
export async function readNewConstants(tree: Tree, anchor: Anchor, edited: Passage) {
  const known = constantsIn(anchor.excerpt?.lines ?? []);
  const constants: { path: string; code: string[] }[] = [];
  for (const name of constantsIn(edited.code)
    .filter((each) => !known.includes(each))
    .slice(0, MAX_CONSTANTS)) {
    const paths = await tree.reader.search(tree.commit, name);
    for (const path of paths.filter((each) => isOfSameKind(each, anchor)).slice(0, 4 * MAX_FILES_READ)) {
      const file = await sourceAt(tree, path);
      const range = file && (await inSlices(findDefinition(file.source.code, name)));
      if (range) constants.push({ path, code: linesIn(file.source.code, range) });
    }
  }
  return constants;
}

function isOfSameKind(path: string, anchor: Anchor): boolean {
  const isTest = testPath.test(path) && !testPath.test(anchor.path);
  return !isTest && !isSensitivePath(path) && isDocument(path) === isDocument(anchor.path);
}

/** For cited lines that are gone: their key with another value, or new lines that hold all their key terms. */
export async function findSurvivor(tree: Tree, anchor: Anchor): Promise<Found | null> {
  const { reader } = tree;
  const earlier = await anchoredSource(reader, anchor);
  if (!anchor.commit || !anchor.range || !earlier) return null;
  const own = await sourceAt(tree, anchor.path);
  const range =
    own &&
    /\.(?:jsonc?|toml|ya?ml)$/.test(own.path) &&
    (await inTurn(() => sameKey(earlier, anchor.range as LineRange, own.source)));
  if (range) return { status: "changed", path: own.path, entry: own.entry, range, similarity: 0 };

  const terms = anchor.prose ? [...anchor.codeTerms, ...anchor.proseTerms] : anchor.codeTerms;
  if (terms.length < 2) return null;
  const words =
    linesIn(anchor.prose ? earlier.lines : earlier.code, anchor.range)
      .join(" ")
      .match(/\w{1,80}/g) ?? [];
  const share = (word: string) => [...termsOf(word)].filter((term) => terms.includes(term)).length;
  const rarest = best(words, share);
  const others =
    rarest && rarest.score >= 2 && (await reader.has(anchor.commit))
      ? await reader.search(tree.commit, rarest.item)
      : [];
  const paths = new Set([anchor.path, ...others.filter((path) => isOfSameKind(path, anchor))]);
  for (const path of [...paths].slice(0, MAX_FILES_READ)) {
    const file = await sourceAt(tree, path);
    if (!file) continue;
    const before = path === anchor.path ? earlier : (await sourceAt({ reader, commit: anchor.commit }, path))?.source;
    const lines = anchor.prose ? file.source.lines : file.source.code;
    const window = await inSlices(windowHolding(terms, lines, newLines(file.source, before)));
    if (window) return { status: "changed", path, entry: file.entry, range: window, similarity: 0 };
  }
  return null;
}

/** The shortest run of lines in which the candidates hold every term. */
function* windowHolding(terms: string[], lines: readonly string[], candidates: number[]): Work<LineRange | null> {
  const lastSeen = new Map<string, number>();
  let shortest: LineRange | null = null;
  for (const index of candidates) {
    yield;
    const held = termsOf((lines[index] as string).slice(0, 1000));
    for (const term of terms) if (held.has(term)) lastSeen.set(term, index);
    const span = index - Math.min(...lastSeen.values());
    const limit: number = shortest ? shortest.end - shortest.start : WINDOW_LINES;
    if (lastSeen.size === terms.length && span < limit) shortest = { start: index - span + 1, end: index + 1 };
  }
  return shortest;
}

const keyOf = (line = "") => /^\s{0,200}("[^"]{1,200}"|[\w.-]{1,200}) ?[:=]/.exec(line)?.[1];

function sameKey(earlier: Source, range: LineRange, source: Source): LineRange | null {
  const pathOf = (file: Source, index: number) => `${ownersOf(file, index).map((owner) => file.hashes[owner])}`;
  const key = keyOf(earlier.code[range.start - 1]);
  const wanted = pathOf(earlier, range.start - 1);
  const namesakes = [...source.code.keys()].filter((index) => key && keyOf(source.code[index]) === key).slice(0, 50);
  const [index, twin] = namesakes.filter((each) => pathOf(source, each) === wanted);
  return index === undefined || twin ? null : definitionRange(source.code, { start: index + 1, end: index + 1 });
}

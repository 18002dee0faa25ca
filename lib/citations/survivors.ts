import { inSlices, inTurn, type Work } from "../base/work.ts";
import type { Anchor, LineRange } from "../domain/citation.ts";
import { definitionRange } from "./definition.ts";
import { ownersOf } from "./owners.ts";
import { best } from "./similarity.ts";
import { linesIn, type Source } from "./source.ts";
import { termsOf } from "./terms.ts";
import type { Found } from "./track.ts";
import { anchoredSource, searchLike, sourceAt, type Tree } from "./tree.ts";

// Code is often rewritten past recognition while the fact stays true. These look for what still bears it out.

const WINDOW_LINES = 12;
const MAX_NEW_LINES = 5000;
const MAX_FILES_READ = 5;

/** For cited lines that are gone: new lines, in any file, that hold all their key terms. */
export async function findSurvivor(tree: Tree, anchor: Anchor): Promise<Found | null> {
  const { reader } = tree;
  const earlier = await anchoredSource(reader, anchor);
  if (!anchor.commit || !anchor.range || !earlier) return null;
  const terms = anchor.prose ? [...anchor.codeTerms, ...anchor.proseTerms] : anchor.codeTerms;
  const cited = linesIn(anchor.prose ? earlier.lines : earlier.code, anchor.range).join(" ");
  // A word of several key terms, or with a digit, is rare enough to search for.
  const rarity = (word: string) => {
    const shared = [...termsOf(word)].filter((term) => terms.includes(term));
    return shared.length + Number(shared.some((term) => /[a-z]\d/.test(term)));
  };
  const rarest = await inTurn(() => best(cited.match(/\w[\w-]{0,80}(?<!-)/g) ?? [], rarity));
  const word = rarest && rarest.score >= 2 && (await reader.has(anchor.commit)) ? rarest.item : null;
  // One common word is too little to go by, except in a line that had little else.
  if (!word && terms.length < (termsOf(cited).size > 2 ? 2 : 1)) return null;
  const paths = new Set([anchor.path, ...(word ? await searchLike(tree, word, anchor.path) : [])]);
  for (const path of [...paths].slice(0, MAX_FILES_READ)) {
    const file = await sourceAt(tree, path);
    if (!file) continue;
    const before = path === anchor.path ? earlier : (await sourceAt({ reader, commit: anchor.commit }, path))?.source;
    const lines = anchor.prose ? file.source.lines : file.source.code;
    const window = await inSlices(windowHolding(terms, lines, await inTurn(() => newLines(file.source, before))));
    if (window) return { status: "changed", path, entry: file.entry, range: window, similarity: 0 };
  }
  return null;
}

/** The indexes of the lines that an earlier version lacks. */
function newLines(source: Source, earlier: Source | undefined): number[] {
  const old = new Set(earlier?.hashes);
  return [...source.hashes.keys()].filter((index) => !old.has(source.hashes[index] as number)).slice(0, MAX_NEW_LINES);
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

/** In a settings file, the cited key with whatever value it has now. */
export async function findSameKey(tree: Tree, anchor: Anchor): Promise<Found | null> {
  const { path, range: cited } = anchor;
  const earlier = /\.(?:jsonc?|toml|ya?ml)$/.test(path) && (await anchoredSource(tree.reader, anchor));
  const file = earlier && (await sourceAt(tree, path));
  const range = file && cited && (await inTurn(() => sameKey(earlier, cited, file.source)));
  return range ? { status: "changed", path, entry: file.entry, range, similarity: 0 } : null;
}

function sameKey(earlier: Source, range: LineRange, source: Source): LineRange | null {
  const pathOf = (file: Source, index: number) => `${ownersOf(file, index).map((owner) => file.hashes[owner])}`;
  const key = keyOf(earlier.code[range.start - 1]);
  const wanted = pathOf(earlier, range.start - 1);
  const namesakes = [...source.code.keys()].filter((index) => key && keyOf(source.code[index]) === key).slice(0, 50);
  const [index, twin] = namesakes.filter((each) => pathOf(source, each) === wanted);
  return index === undefined || twin ? null : definitionRange(source.code, { start: index + 1, end: index + 1 });
}

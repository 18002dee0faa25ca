import { memoized } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { hasWord, indentOf, type Origin, type Source } from "./source.ts";

// `timeout: 5` belongs to the function, key or section that it stands under: its owner. A diff knows nothing of that, and
// gladly pairs it with the same line under a new sibling.

const MAX_LINES_SEARCHED = 2000;
const MAX_NAMESAKES = 50;
const SECTION = -2;
const OWNS_NOTHING = 1 << 29;

const isSection = (line: string | undefined) => /^(?:\[[^\]]+\]\]?\s*$|#{1,6} )/.test(line ?? "");

/** A line owns the lines below it whose indentation is greater than its level. */
function levelOf(line: string): number {
  if (isSection(line)) return SECTION;
  return hasWord(line) ? indentOf(line) : OWNS_NOTHING;
}

/** Filled as lines are looked at, since each citation of a file walks up through much the same lines. */
const levelsOf = memoized((code: readonly string[]) => new Array<number | undefined>(code.length));

/** The indexes of the lines that a line stands under, innermost first. */
export function ownersOf({ code, lines }: Source, index: number): number[] {
  const owners: number[] = [];
  let depth = indentOf(lines[index]);
  if (isSection(code[index])) return owners;
  const levels = levelsOf(code);
  const top = Math.max(0, index - MAX_LINES_SEARCHED);
  for (let above = index - 1; above >= top && depth !== SECTION; above--) {
    levels[above] ??= levelOf(code[above] as string);
    const level = levels[above] as number;
    if (level >= depth) continue;
    owners.push(above);
    depth = level;
  }
  return owners;
}

/** Whether a line stands under nothing but, perhaps, a document's heading. */
export function isTopLevel(source: Source, index: number): boolean {
  return (
    indentOf(source.lines[index]) === 0 && ownersOf(source, index).every((owner) => source.code[owner]?.[0] === "#")
  );
}

/** An owner's line and all that stands under it. */
function blockUnder({ code }: Source, owner: number): LineRange {
  const ends = isSection(code[owner])
    ? isSection
    : (line: string | undefined) => hasWord(line) && indentOf(line) <= indentOf(code[owner]);
  let end = owner + 1;
  while (end < Math.min(code.length, owner + MAX_LINES_SEARCHED) && !ends(code[end])) end++;
  return { start: owner + 1, end };
}

/** The block that the cited code was in, before and after. */
export interface Home {
  before: LineRange;
  after: LineRange;
}

/** The cited code's own block in the target, if `found` stands under a sibling of it instead, or nothing was found. */
export function homeLeftBehind(origin: Origin, target: Source, found: LineRange | undefined): Home | null {
  const { source, range } = origin;
  const owners = ownersOf(source, range.start - 1);
  const [owner] = owners;
  if (owner === undefined) return null;
  const names = owners.map((index) => source.hashes[index]);
  const hasSameNames = (lines: number[]) =>
    lines.length === names.length && lines.every((index, depth) => target.hashes[index] === names[depth]);
  const foundOwners = found ? ownersOf(target, found.start - 1) : [];
  if (hasSameNames(foundOwners)) return null;

  const [own, theirs] = [source, target].map(({ hashes }) => occurrences(hashes, names[0] as number)) as [
    number[],
    number[],
  ];
  const homes =
    own.length === 1 && theirs.length === 1
      ? theirs
      : theirs.filter((index) => hasSameNames([index, ...ownersOf(target, index)]));
  const [home] = homes;
  if (home === undefined || homes.length > 1) return null;
  // Code that was only indented, lifted out or wrapped in a further block still stands under its old owners.
  const familiar = new Set([...names, ...source.hashes.subarray(owner, range.start - 1)]);
  const isStranger = (index: number) => !familiar.has(target.hashes[index]);
  if (found && (foundOwners.includes(home) || !foundOwners.some(isStranger))) return null;
  return { before: blockUnder(source, owner), after: blockUnder(target, home) };
}

function occurrences(hashes: Int32Array, hash: number): number[] {
  const found: number[] = [];
  for (let at = hashes.indexOf(hash); at >= 0 && found.length < MAX_NAMESAKES; at = hashes.indexOf(hash, at + 1))
    found.push(at);
  return found;
}

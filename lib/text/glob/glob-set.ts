import { memoized } from "../../base/work.ts";
import { expandBraces } from "./expand-braces.ts";
import { TrigramFilter } from "./trigram-filter.ts";

/** The budget of steps that matching may still take. Once it is spent, nothing matches. */
export interface Allowance {
  steps: number;
}

/** Longer lists of paths are read once, into a filter, since every glob of every fact would search them again. */
const MAX_SEARCHED = 2048;
const trigramsOf = memoized((paths: readonly string[]) => new TrigramFilter(paths));

const wildcard = /[*?[{\\]|[@+!]\(/;
const group = /(?<!\\)([@?+*!])\(([^()]*)\)/;
const STAR = Symbol("*");
type Pattern<Unit> = (Unit | typeof STAR)[];
type CharacterTest = string | ((character: string) => boolean);
type Segment = string | ({ written: string } & ({ pattern: Pattern<CharacterTest> } | { groups: Group[] }));

/** An extended glob such as `@(ts|tsx)`. Its kind is the sign before the bracket. */
interface Group {
  kind: string;
  choices: Pattern<CharacterTest>[];
}

interface Glob {
  segments: Pattern<Segment>;
  /** Text that every match contains, which rules out most paths at once. */
  needle: string;
}

/** A fact's globs: `*`, `**`, `?`, `[]`, `{}`, `@()` and its like, and a leading `!` to take paths out again. */
export class GlobSet {
  readonly #included: Glob[];
  readonly #excluded: Glob[];

  constructor(globs: readonly string[]) {
    const compile = (list: string[]) => expandBraces(list).map(compileGlob);
    this.#included = compile(includedOf(globs));
    this.#excluded = compile(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  }

  /** `joined` is all the paths in one string, to be searched once instead of path by path. */
  matchesAny(paths: readonly string[], joined: string, allowance: Allowance): boolean {
    const possible = this.#included.filter(({ needle }) =>
      joined.length <= MAX_SEARCHED ? joined.includes(needle) : trigramsOf(paths).mayContain(needle),
    );
    if (possible.length === 0) return false;
    for (const path of paths) {
      const matches = ({ needle, segments }: Glob) => {
        allowance.steps -= 1 + ((path.length * path.length) >> 12);
        if (allowance.steps <= 0 || !path.includes(needle)) return false;
        const names = path.split("/");
        allowance.steps -= names.length;
        return matchAll(segments, names, matchSegment, allowance);
      };
      if (possible.some(matches) && !this.#excluded.some(matches)) return allowance.steps > 0;
      if (allowance.steps <= 0) break;
    }
    return false;
  }
}

function includedOf(globs: readonly string[]): string[] {
  const included = globs.filter((glob) => !glob.startsWith("!")).map((glob) => glob.replace(/^\.\//, ""));
  return included.length > 0 ? included : ["**"];
}

/** For each glob, the path that all its matches are in or at: "" if they can be anywhere. */
export function rootsOf(globs: readonly string[]): string[] {
  const roots = includedOf(globs).map((glob) => {
    const first = glob.search(wildcard);
    return first < 0 ? glob.replace(/\/$/, "") : glob.slice(0, Math.max(0, glob.lastIndexOf("/", first)));
  });
  return [...new Set(roots)];
}

/** A path with no wildcard may be a folder, and then stands for all that is in it. */
function compileGlob(glob: string): Glob {
  const tidy = glob.replace(/^\.\//, "");
  const written = tidy.endsWith("/") || !wildcard.test(tidy) ? `${tidy.replace(/\/$/, "")}/**` : tidy;
  const segments = written.split("/").map((segment) => (segment === "**" ? STAR : compileSegment(segment)));
  // Escapes, classes and groups are not searched for, and nor is what follows them.
  const literals = written.split("/").flatMap((segment) => segment.replace(/[@+!]?[(\\[].*/s, "").split(/[*?]/));
  return {
    segments,
    needle: literals.reduce((longest, literal) => (literal.length >= longest.length ? literal : longest)),
  };
}

function compileSegment(segment: string): Segment {
  if (!wildcard.test(segment)) return segment;
  const pieces = segment.split(group);
  if (pieces.length === 1) return { written: segment, pattern: compilePattern(segment) };
  const groups: Group[] = [];
  for (let at = 0; at < pieces.length; at += 3) {
    const [text = "", kind, choices = ""] = pieces.slice(at, at + 3);
    groups.push({ kind: "@", choices: [compilePattern(text)] });
    if (kind) groups.push({ kind, choices: choices.split("|").map(compilePattern) });
  }
  return { written: segment, groups };
}

function compilePattern(text: string): Pattern<CharacterTest> {
  return (text.match(/\\.|\[[^\]]{1,100}\]|\*+|./gs) ?? []).map((part) => {
    if (part[0] === "*") return STAR;
    if (part === "?") return anyCharacter;
    return part.length > 2 ? characterClass(part.slice(1, -1)) : (part.at(-1) as string);
  });
}

const anyCharacter = () => true;

function characterClass(body: string): CharacterTest {
  const negated = body[0] === "!" || body[0] === "^";
  const ranges = body.slice(Number(negated)).match(/.-.|./gs) ?? [];
  return (character) =>
    ranges.some((range) => character >= (range[0] as string) && character <= (range.at(-1) as string)) !== negated;
}

function matchSegment(segment: Segment, name: string, allowance: Allowance): boolean {
  if (typeof segment === "string") return segment === name;
  // A route folder such as `[id]` is usually meant as written.
  if (segment.written === name) return true;
  return "pattern" in segment
    ? matchAll(segment.pattern, name, matchCharacter, allowance)
    : matchGroups(segment.groups, name, allowance);
}

/** Keeps the positions in the name at which the groups so far can end. */
function matchGroups(groups: Group[], name: string, allowance: Allowance): boolean {
  let starts = new Set([0]);
  for (const { kind, choices } of groups) {
    const ends = new Set(kind === "?" || kind === "*" ? starts : []);
    for (const start of starts) {
      for (let end = start; end <= name.length; end++) {
        allowance.steps -= choices.length;
        if (allowance.steps <= 0) return false;
        const text = name.slice(start, end);
        if (choices.some((choice) => matchAll(choice, text, matchCharacter, allowance)) === (kind === "!")) continue;
        ends.add(end);
        // A set's loop also visits what is added to it, which repeats the group.
        if (kind === "+" || kind === "*") starts.add(end);
      }
    }
    starts = ends;
  }
  return starts.has(name.length);
}

function matchCharacter(test: CharacterTest, character: string): boolean {
  return typeof test === "string" ? test === character : test(character);
}

/** Goes back to the last star only, so the time is at most the product of the two lengths. */
function matchAll<Unit>(
  pattern: Pattern<Unit>,
  input: ArrayLike<string>,
  matchOne: (unit: Unit, value: string, allowance: Allowance) => boolean,
  allowance: Allowance,
): boolean {
  let at = 0;
  let read = 0;
  let star = -1;
  let resume = 0;
  while (read < input.length) {
    if (allowance.steps-- <= 0) return false;
    const unit = pattern[at];
    if (unit === STAR) {
      star = at++;
      resume = read;
    } else if (unit !== undefined && matchOne(unit, input[read] as string, allowance)) {
      at++;
      read++;
    } else if (star < 0) return false;
    else {
      at = star + 1;
      read = ++resume;
    }
  }
  while (pattern[at] === STAR) at++;
  return at === pattern.length;
}

/** Counts down the steps that matching may still take. Once they are spent, nothing matches. */
export interface Allowance {
  steps: number;
}

const MAX_ALTERNATIVES = 256;
const STAR = Symbol("*");
type Pattern<Unit> = (Unit | typeof STAR)[];
type CharacterTest = string | ((character: string) => boolean);
type Segment = string | Pattern<CharacterTest>;

interface Glob {
  segments: Pattern<Segment>;
  /** Text that every match contains, which rules out most paths at once. */
  needle: string;
}

/** A fact's globs: `*`, `**`, `?`, `[]`, `{}`, and a leading `!` to take paths out again. */
export class GlobSet {
  readonly #included: Glob[];
  readonly #excluded: Glob[];

  constructor(globs: readonly string[]) {
    const compile = (list: string[]) => list.flatMap(alternativesOf).map(compileGlob);
    this.#included = compile(includedOf(globs));
    this.#excluded = compile(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  }

  /** `joined` is all the paths in one string, to be searched once instead of path by path. */
  matchesAny(paths: readonly string[], joined: string, allowance: Allowance): boolean {
    const possible = this.#included.filter(({ needle }) => joined.includes(needle));
    if (possible.length === 0) return false;
    for (const path of paths) {
      const matches = ({ needle, segments }: Glob) =>
        allowance.steps-- > 0 && path.includes(needle) && matchAll(segments, path.split("/"), matchSegment, allowance);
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
    const wildcard = glob.search(/[*?[{\\]/);
    return wildcard < 0 ? glob.replace(/\/$/, "") : glob.slice(0, Math.max(0, glob.lastIndexOf("/", wildcard)));
  });
  return [...new Set(roots)];
}

function alternativesOf(glob: string): string[] {
  const [pending, done]: [string[], string[]] = [[glob], []];
  for (let next = pending.pop(); next !== undefined && done.length < MAX_ALTERNATIVES; next = pending.pop()) {
    const braces = /(?<!\\)\{([^{},]*,[^{}]*)\}/.exec(next);
    if (!braces) done.push(next);
    else {
      const [head, tail] = [next.slice(0, braces.index), next.slice(braces.index + braces[0].length)];
      pending.push(...(braces[1] as string).split(",").map((choice) => head + choice + tail));
    }
  }
  return [...new Set(done)];
}

function compileGlob(glob: string): Glob {
  const written = glob.replace(/^\.\//, "").replace(/\/$/, "/**");
  const literals = written.split(/\[[^/]*\]|[*?/\\]/);
  return {
    segments: written.split("/").map((segment) => (segment === "**" ? STAR : compileSegment(segment))),
    needle: literals.reduce((longest, literal) => (literal.length >= longest.length ? literal : longest)),
  };
}

function compileSegment(segment: string): Segment {
  if (!/[*?[\\]/.test(segment)) return segment;
  const pattern = (segment.match(/\\.|\[[!^]?[^\]]+\]|\*+|./gs) ?? []).map((part) => {
    if (part[0] === "*") return STAR;
    if (part === "?") return () => true;
    return part.length > 2 ? characterClass(part.slice(1, -1)) : (part.at(-1) as string);
  });
  // A route folder such as `[id]` is usually meant as written.
  return segment.includes("[") ? Object.assign(pattern, { written: segment }) : pattern;
}

function characterClass(body: string): CharacterTest {
  const negated = body[0] === "!" || body[0] === "^";
  const ranges = body.slice(Number(negated)).match(/.-.|./gs) ?? [];
  return (character) =>
    ranges.some((range) => character >= (range[0] as string) && character <= (range.at(-1) as string)) !== negated;
}

function matchSegment(segment: Segment, name: string, allowance: Allowance): boolean {
  if (typeof segment === "string") return segment === name;
  return ("written" in segment && segment.written === name) || matchAll(segment, name, matchCharacter, allowance);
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
  let [at, read, star, resume] = [0, 0, -1, 0];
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

import { memoized } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";

/** Hashes of the words, the parts of identifiers, and the punctuation of some text. A word's hash is odd. */
export type Tokens = readonly number[];

/** Punctuation is shared by unrelated code, so it weighs less than a word. */
const weightOf = (token: number) => 1 + 3 * (token & 1);

const MAX_LINE_LENGTH = 2000;

/** Tokens are gathered here and copied out, since an array that grows leaves several others behind. */
const gathered = Array.from({ length: MAX_LINE_LENGTH }, () => 0);

export function tokensOf(text: string): Tokens {
  let count = 0;
  const end = Math.min(text.length, MAX_LINE_LENGTH);
  let word = 0;
  let wasLower = false;
  for (let at = 0; at <= end; at++) {
    const unit = at < end ? text.charCodeAt(at) : 32;
    const isUpper = unit >= 65 && unit <= 90;
    const isLower = (unit >= 97 && unit <= 122) || (unit >= 48 && unit <= 57) || unit > 160;
    // Chinese and Japanese have no spaces, so each of their characters counts as a word.
    if (word !== 0 && ((!isUpper && !isLower) || (isUpper && wasLower) || unit >= 0x2e80)) {
      gathered[count++] = ((word << 2) >> 1) | 1;
      word = 0;
    }
    if (isUpper || isLower) word = (Math.imul(word, 31) + (isUpper ? unit + 32 : unit)) | 0;
    else if (unit > 32 && unit !== 95) gathered[count++] = unit << 1;
    wasLower = isLower;
  }
  return gathered.slice(0, count);
}

const tokensByLine = memoized((lines: readonly string[]) => new Array<Tokens | undefined>(lines.length));

/** Reads the tokens of a file's lines, working each out once. */
export function lineTokens(lines: readonly string[]): (index: number) => Tokens {
  const known = tokensByLine(lines);
  return (index) => {
    known[index] ??= tokensOf(lines[index] ?? "");
    return known[index];
  };
}

/** Of a very long range, its beginning is enough to compare by. */
const MAX_RANGE_TOKENS = 20_000;

export function rangeTokens(lines: readonly string[], range: LineRange): Tokens {
  const at = lineTokens(lines);
  const tokens = [] as number[];
  for (let index = range.start - 1; index < range.end && tokens.length < MAX_RANGE_TOKENS; index++) {
    tokens.push(...at(index));
  }
  return tokens;
}

export function countWords(tokens: Tokens): number {
  return tokens.reduce((count, token) => count + (token & 1), 0);
}

/** Odd and unknown, so that no file can be written whose words all fall in one slot. Scores do not depend on it. */
const SCATTER = (Math.random() * 2 ** 32) | 1;

/** Where a token is in a hash table, or the empty slot where it would go. */
function slotOf(table: number[], token: number): number {
  const mask = table.length - 1;
  let slot = Math.imul(token, SCATTER) >>> Math.clz32(mask);
  // One branch that is seldom taken, where `&&` would make two that cannot be predicted.
  while (+(table[slot] !== 0) & +(table[slot] !== token)) slot = (slot + 1) & mask;
  return slot;
}

/** How alike a changing bag of tokens is to a fixed one. */
export class Likeness {
  readonly ownWeight: number = 0;
  otherWeight = 0;
  #shared = 0;
  // A hash table of the own tokens, and of how many more of each the other bag would need. A Map is three times slower.
  readonly #tokens: number[];
  readonly #wanted: number[];

  constructor(own: Tokens) {
    const size = 1 << (33 - Math.clz32(own.length + 1));
    this.#tokens = new Array(size).fill(0);
    this.#wanted = this.#tokens.slice();
    for (const token of own) {
      const slot = slotOf(this.#tokens, token);
      this.#tokens[slot] = token;
      this.#wanted[slot] = (this.#wanted[slot] as number) + 1;
      this.ownWeight += weightOf(token);
    }
  }

  /** From 0 to 1. */
  get score(): number {
    return this.#shared === 0 ? 0 : (2 * this.#shared) / (this.ownWeight + this.otherWeight);
  }

  /** The share of the fixed bag that the other holds. */
  get coverage(): number {
    return this.#shared === 0 ? 0 : this.#shared / this.ownWeight;
  }

  add(tokens: Tokens): this {
    return this.#change(tokens, 1);
  }

  remove(tokens: Tokens): this {
    return this.#change(tokens, -1);
  }

  #change(tokens: Tokens, step: 1 | -1): this {
    const own = this.#tokens;
    const wanted = this.#wanted;
    const leastWanted = step === 1 ? 1 : 0;
    let all = 0;
    let shared = 0;
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index] as number;
      const slot = slotOf(own, token);
      const weight = weightOf(token);
      all += weight;
      // Other tokens are counted in empty slots, where the count never rises above 0.
      const before = wanted[slot] as number;
      shared += weight * +(before >= leastWanted);
      wanted[slot] = before - step;
    }
    this.otherWeight += Math.imul(step, all);
    this.#shared += Math.imul(step, shared);
    return this;
  }

  /** The score if these were added. */
  scoreWith(tokens: Tokens): number {
    const { score } = this.add(tokens);
    this.remove(tokens);
    return score;
  }
}

/** The item with the highest score, the first of equals. */
export function best<Item>(items: Iterable<Item>, score: (item: Item) => number): { item: Item; score: number } | null {
  let winner: { item: Item; score: number } | null = null;
  for (const item of items) {
    const candidate = { item, score: score(item) };
    if (!winner || candidate.score > winner.score) winner = candidate;
  }
  return winner;
}

/** The whole numbers from `from` up to but not including `to`. */
export function indexes(from: number, to: number): number[] {
  const all: number[] = [];
  for (let index = from; index < to; index++) all.push(index);
  return all;
}

import type { Work } from "../base/work.ts";
import type { LineRange } from "../domain/citation.ts";
import { Likeness, lineTokens, rangeTokens, type Tokens } from "./similarity.ts";
import { comparedLines, type Origin, type Source } from "./source.ts";

/** Whether a line of the target may be part of the cited code, as opposed to being other code that was there before. */
export type IsFree = (index: number) => boolean;

const LINES_PER_STEP = 500;

/** Stands for a line that is not free: it takes up room in a window, and matches nothing. */
const FOREIGN: Tokens = [1, 1, 1, 1];

/** Slides a window of the cited code's size over the file. */
export function* closestWindow(
  origin: Origin,
  target: Source,
  isFree: IsFree,
): Work<{ range: LineRange; similarity: number } | null> {
  const likeness = new Likeness(rangeTokens(comparedLines(origin, origin.source), origin.range));
  const at = lineTokens(comparedLines(origin, target));
  const window = new SlidingWindow(likeness);
  for (let from = 0; from < target.lines.length; from += LINES_PER_STEP) {
    yield;
    window.slideOver(freeTokens(at, isFree, from, Math.min(target.lines.length, from + LINES_PER_STEP)));
  }
  return window.closest;
}

function freeTokens(at: (index: number) => Tokens, isFree: IsFree, from: number, to: number): Tokens[] {
  const lines: Tokens[] = [];
  for (let index = from; index < to; index++) lines.push(isFree(index) ? at(index) : FOREIGN);
  return lines;
}

class SlidingWindow {
  closest: { range: LineRange; similarity: number } | null = null;
  readonly #likeness: Likeness;
  /** Every line so far. The window holds those from `#from` on. */
  readonly #lines: Tokens[] = [];
  #from = 0;

  constructor(likeness: Likeness) {
    this.#likeness = likeness;
  }

  slideOver(next: Tokens[]): void {
    for (let index = 0; index < next.length; index++) this.#take(next[index] as Tokens);
  }

  #take(tokens: Tokens): void {
    const lines = this.#lines;
    const wasEmpty = this.#from === lines.length;
    lines.push(tokens);
    // A window never gains by beginning with such a line.
    if (wasEmpty && tokens === FOREIGN) {
      this.#from++;
      return;
    }
    this.#likeness.add(tokens);
    this.#consider();
    while (this.#from < lines.length && this.#shedsFirstLine()) {
      this.#likeness.remove(lines[this.#from++] as Tokens);
      this.#consider();
    }
  }

  #shedsFirstLine(): boolean {
    const first = this.#lines[this.#from] as Tokens;
    if (first === FOREIGN || first.length === 0) return true;
    return this.#from < this.#lines.length - 1 && this.#likeness.otherWeight > this.#likeness.ownWeight;
  }

  #consider(): void {
    const similarity = this.#likeness.score;
    if (similarity > (this.closest?.similarity ?? 0))
      this.closest = { range: { start: this.#from + 1, end: this.#lines.length }, similarity };
  }
}

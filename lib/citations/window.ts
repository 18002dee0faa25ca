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
  const count = target.lines.length;
  const window = new SlidingWindow(likeness, count);
  for (let from = 0; from < count; from += LINES_PER_STEP) {
    yield;
    window.slideTo(Math.min(count, from + LINES_PER_STEP), at, isFree);
  }
  return window.closest;
}

class SlidingWindow {
  closest: { range: LineRange; similarity: number } | null = null;
  readonly #likeness: Likeness;
  /** The window holds the lines from `#from` up to but not including `#to`. */
  readonly #lines: Tokens[];
  #from = 0;
  #to = 0;

  constructor(likeness: Likeness, lineCount: number) {
    this.#likeness = likeness;
    this.#lines = new Array(lineCount);
  }

  slideTo(end: number, at: (index: number) => Tokens, isFree: IsFree): void {
    while (this.#to < end) {
      const index = this.#to++;
      if (isFree(index)) this.#take(at(index));
      // A window never gains by beginning with a line that is not free.
      else if (this.#from === index) this.#from++;
      else this.#take(FOREIGN);
    }
  }

  #take(tokens: Tokens): void {
    this.#lines[this.#to - 1] = tokens;
    this.#likeness.add(tokens);
    this.#consider();
    while (this.#from < this.#to && this.#shedsFirstLine()) {
      this.#likeness.remove(this.#lines[this.#from++] as Tokens);
      this.#consider();
    }
  }

  #shedsFirstLine(): boolean {
    const first = this.#lines[this.#from] as Tokens;
    if (first === FOREIGN || first.length === 0) return true;
    return this.#from < this.#to - 1 && this.#likeness.otherWeight > this.#likeness.ownWeight;
  }

  #consider(): void {
    const similarity = this.#likeness.score;
    if (similarity > (this.closest?.similarity ?? 0))
      this.closest = { range: { start: this.#from + 1, end: this.#to }, similarity };
  }
}

type IdAt = (position: number) => string;

/** One score in this many is sampled, to tell how high the best ones are. */
const STRIDE = 32;
const FIRST_SAMPLES = 3;

/**
 * Yields the positions of the scores from the highest down, equal ones by id. Few are ever read, so they are put in
 * order a band at a time: about a hundred, and then eight times as many each time.
 */
export function* bestFirst(scores: Float64Array, idAt: IdAt): Generator<number> {
  const sample = Array.from({ length: Math.floor(scores.length / STRIDE) }, (_, index) => index * STRIDE);
  const samples = new Heap(sample, scores, idAt);
  let ceiling: number | undefined;
  for (let skipped = FIRST_SAMPLES; ; skipped *= 8) {
    let floor: number | undefined;
    for (let taken = 0; taken < skipped; taken++) floor = samples.pop();
    const band = new Heap(between(ceiling, floor, scores, idAt), scores, idAt);
    for (let position = band.pop(); position !== undefined; position = band.pop()) yield position;
    if (floor === undefined) return;
    ceiling = floor;
  }
}

/** The positions that come after the ceiling, down to and including the floor. */
function between(ceiling: number | undefined, floor: number | undefined, scores: Float64Array, idAt: IdAt): number[] {
  const least = floor === undefined ? Number.NEGATIVE_INFINITY : (scores[floor] as number);
  const lastId = floor === undefined ? "" : idAt(floor);
  const positions: number[] = [];
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position] as number;
    if (score < least || (score === least && idAt(position) > lastId)) continue;
    if (ceiling === undefined || precedes(ceiling, position, scores, idAt)) positions.push(position);
  }
  return positions;
}

function precedes(a: number, b: number, scores: Float64Array, idAt: IdAt): boolean {
  const lead = (scores[a] as number) - (scores[b] as number);
  return lead === 0 ? idAt(a) < idAt(b) : lead > 0;
}

class Heap {
  readonly #positions: number[];
  readonly #scores: Float64Array;
  readonly #idAt: IdAt;

  constructor(positions: number[], scores: Float64Array, idAt: IdAt) {
    this.#positions = positions;
    this.#scores = scores;
    this.#idAt = idAt;
    for (let parent = (positions.length >> 1) - 1; parent >= 0; parent--)
      this.#sink(parent, positions[parent] as number);
  }

  pop(): number | undefined {
    const best = this.#positions[0];
    const last = this.#positions.pop();
    if (this.#positions.length > 0) this.#sink(0, last as number);
    return best;
  }

  #sink(from: number, sinking: number): void {
    const heap = this.#positions;
    let parent = from;
    for (let child = 2 * parent + 1; child < heap.length; child = 2 * parent + 1) {
      if (child + 1 < heap.length && this.#precedes(heap[child + 1] as number, heap[child] as number)) child++;
      if (!this.#precedes(heap[child] as number, sinking)) break;
      heap[parent] = heap[child] as number;
      parent = child;
    }
    heap[parent] = sinking;
  }

  #precedes(a: number, b: number): boolean {
    return precedes(a, b, this.#scores, this.#idAt);
  }
}

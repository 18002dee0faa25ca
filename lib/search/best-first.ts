/** Yields the positions of the scores from the highest down, equal ones by id. Reading a few costs no full sort. */
export function* bestFirst(scores: ArrayLike<number>, idAt: (position: number) => string): Generator<number> {
  const heap = new Int32Array(scores.length);
  for (let position = 0; position < heap.length; position++) heap[position] = position;
  for (let parent = (heap.length >> 1) - 1; parent >= 0; parent--) sink(heap, heap.length, parent, scores, idAt);
  for (let size = heap.length; size > 0; ) {
    yield heap[0] as number;
    heap[0] = heap[--size] as number;
    sink(heap, size, 0, scores, idAt);
  }
}

function sink(heap: Int32Array, size: number, from: number, scores: ArrayLike<number>, idAt: (at: number) => string) {
  const sinking = heap[from] as number;
  let parent = from;
  for (let child = 2 * parent + 1; child < size; child = 2 * parent + 1) {
    if (child + 1 < size && precedes(heap[child + 1] as number, heap[child] as number, scores, idAt)) child++;
    if (!precedes(heap[child] as number, sinking, scores, idAt)) break;
    heap[parent] = heap[child] as number;
    parent = child;
  }
  heap[parent] = sinking;
}

function precedes(a: number, b: number, scores: ArrayLike<number>, idAt: (at: number) => string): boolean {
  const lead = (scores[a] as number) - (scores[b] as number);
  return lead === 0 ? idAt(a) < idAt(b) : lead > 0;
}

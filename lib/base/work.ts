/**
 * A computation that can pause at each `yield`, so that a large file does not block the event loop. Declare generators
 * at the top level: each evaluation of a `function*` creates a new prototype, which is slow.
 */
export type Work<T> = Generator<void, T, void>;

const SLICE_MS = 10;

let sliceStart: number | undefined;
const waiting: (() => void)[] = [];

/** Whether work has used up its time slice since the last turn of the event loop. */
function isOverdue(): boolean {
  if (sliceStart !== undefined) return performance.now() - sliceStart > SLICE_MS;
  sliceStart = performance.now();
  setImmediate(() => {
    sliceStart = undefined;
  });
  return false;
}

/** Resumes waiters one by one while the slice lasts. Resumed together, their steps would add up to one long stall. */
async function releaseWaiters(): Promise<void> {
  do {
    waiting[0]?.();
    // Lets the waiter take its step. It stays in the queue until then, so that no second release is scheduled.
    await undefined;
    waiting.shift();
  } while (waiting.length > 0 && !isOverdue());
  if (waiting.length > 0) setImmediate(releaseWaiters);
}

function nextTurn(): Promise<void> {
  return new Promise((resolve) => waiting.push(resolve) === 1 && setImmediate(releaseWaiters));
}

export async function inSlices<T>(work: Work<T>): Promise<T> {
  for (;;) {
    if (isOverdue()) await nextTurn();
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Time-slices a short synchronous step, for when many such steps may be ready at once. */
export function inTurn<T>(step: () => T): Promise<T> {
  return inSlices(afterPause(step));
}

function* afterPause<T>(step: () => T): Work<T> {
  yield;
  return step();
}

type Started<Key extends object, T> = WeakMap<Key, { work: Work<T>; result?: { value: T } }>;

/** Memoizes work by key, in a WeakMap. Concurrent callers advance the same generator. */
export function memoizedWork<Key extends object, T>(start: (key: Key) => Work<T>): (key: Key) => Work<T> {
  const started: Started<Key, T> = new WeakMap();
  return (key) => joinOrStart(started, key, start);
}

function* joinOrStart<Key extends object, T>(
  started: Started<Key, T>,
  key: Key,
  start: (key: Key) => Work<T>,
): Work<T> {
  const shared = started.get(key) ?? { work: start(key), result: undefined };
  started.set(key, shared);
  try {
    while (!shared.result) {
      const step = shared.work.next();
      if (step.done) shared.result = step;
      else yield;
    }
  } catch (error) {
    started.delete(key);
    throw error;
  }
  return shared.result.value;
}

/** Memoizes by object identity, in a WeakMap. */
export function memoized<Key extends object, T>(derive: (key: Key) => T): (key: Key) => T {
  const derived = new WeakMap<Key, T>();
  return (key) => {
    if (!derived.has(key)) derived.set(key, derive(key));
    return derived.get(key) as T;
  };
}

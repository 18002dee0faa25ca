/** Takes up to `count` values. Unlike breaking out of a `for` loop, it does not close the iterator. */
export function take<Value>(iterator: Iterator<Value>, count: number): Value[] {
  const values: Value[] = [];
  while (values.length < count) {
    const next = iterator.next();
    if (next.done) break;
    values.push(next.value);
  }
  return values;
}

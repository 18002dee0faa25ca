/** The next values, up to this many. Unlike a `for` loop that breaks, it leaves the iterator open. */
export function take<Value>(iterator: Iterator<Value>, count: number): Value[] {
  const values: Value[] = [];
  while (values.length < count) {
    const next = iterator.next();
    if (next.done) break;
    values.push(next.value);
  }
  return values;
}

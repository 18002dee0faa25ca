/** The result of a synchronous call, or undefined if it throws. For calls whose cause of failure does not matter. */
export function orUndefined<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

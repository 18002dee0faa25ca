/** Caches a function's result for as long as its argument, an object, lives. */
export function onceFor<Owner extends object, Result>(compute: (owner: Owner) => Result): (owner: Owner) => Result {
  const results = new WeakMap<Owner, Result>();
  return (owner) => results.get(owner) ?? (results.set(owner, compute(owner)).get(owner) as Result);
}

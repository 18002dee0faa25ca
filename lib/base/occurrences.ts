/** All offsets of `sought`, even overlapping, by Knuth-Morris-Pratt. `indexOf` is quadratic on repetitive strings. */
export function* occurrencesOf(sought: string, text: string): Generator<number> {
  if (sought === "") {
    for (let at = 0; at <= text.length; at++) yield at;
    return;
  }
  /** For each prefix of `sought`, the length of its longest proper suffix that is also a prefix. */
  const fallback = new Int32Array(sought.length + 1);
  const extend = (matched: number, unit: number): number => {
    let length = matched;
    while (length > 0 && sought.charCodeAt(length) !== unit) length = fallback[length] as number;
    return sought.charCodeAt(length) === unit ? length + 1 : 0;
  };
  for (let at = 1; at < sought.length; at++) fallback[at + 1] = extend(fallback[at] as number, sought.charCodeAt(at));
  let matched = 0;
  for (let at = 0; at < text.length; at++) {
    matched = extend(matched, text.charCodeAt(at));
    if (matched === sought.length) yield at + 1 - matched;
  }
}

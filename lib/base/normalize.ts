/** Half-width voicing signs are letters, but decompose into combining marks. */
const markRun = /[\p{M}\uFF9E\uFF9F]{31}/gu;

/**
 * `String.normalize` in linear time. That sorts each run of combining marks in quadratic time, so a run longer than
 * any language needs (30, by Unicode's stream-safe format) is normalized in pieces.
 */
export function normalize(text: string, form: "NFC" | "NFD" | "NFKC"): string {
  let normalized = "";
  let position = 0;
  for (const run of text.matchAll(markRun)) {
    const end = run.index + run[0].length;
    normalized += text.slice(position, end).normalize(form);
    position = end;
  }
  return normalized + text.slice(position).normalize(form);
}

import type { LineRange } from "../domain/citation.ts";
import { TRAIL_SEPARATOR } from "../domain/statement.ts";

/**
 * What a rule stands under in a document: its nearest heading, and then the parts of its trail that stand above it.
 * The same line means the opposite under "Never".
 */
export function trailAbove(lines: readonly string[], { start }: LineRange, fact: string): string[] {
  const above = lines.slice(0, start - 1);
  let heading = "";
  let isInFence = false;
  for (const line of above) {
    if (/^\s{0,40}(?:```|~~~)/.test(line)) isInFence = !isInFence;
    else if (!isInFence && /^#{1,6} /.test(line)) heading = line.slice(line.indexOf(" ")).trim();
  }
  const parts = fact
    .split(TRAIL_SEPARATOR)
    .slice(0, -1)
    .map((part) => part.split("\n", 1).join());
  return [heading, ...parts.filter((part) => above.some((line) => line.includes(part)))];
}

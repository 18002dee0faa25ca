import { SECRET_MASK } from "../citation.ts";

export interface SecretMatch {
  /** The name used in the error message. */
  kind: string;
  start: number;
  end: number;
}

/** A `likely` secret is refused or masked everywhere. A `possible` one is masked only where false positives cost little. */
export type Threshold = "likely" | "possible";

/** Takes sorted matches. Overlapping ones share one mask, and line numbers are kept. */
export function maskMatches(text: string, matches: SecretMatch[]): string {
  let masked = "";
  let position = 0;
  for (const { start, end } of matches) {
    if (end <= position) continue;
    const masks = text.slice(Math.max(start, position), end).replace(/[^\n]+/g, SECRET_MASK);
    const isContinued = start < position && masks.startsWith(SECRET_MASK) && text[position - 1] !== "\n";
    masked += isContinued ? masks.slice(SECRET_MASK.length) : text.slice(position, start) + masks;
    position = end;
  }
  return masked + text.slice(position);
}

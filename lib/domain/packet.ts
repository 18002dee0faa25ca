import { formatPlace, type Verdict } from "./citation.ts";

/** A line with only an old number was removed, and one with only a new number was added. Secrets are masked. */
export interface DiffLine {
  oldNumber: number | null;
  newNumber: number | null;
  text: string;
}

export interface CitationDiff {
  oldPath: string;
  /** Null if the file is gone. */
  newPath: string | null;
  lines: DiffLine[];
  /** How many more lines there were than are shown. */
  omitted: number;
}

/** What somebody needs to tell whether a fact still holds. */
export interface Packet {
  fact: string;
  verdict: Verdict;
  reason: string;
  diffs: CitationDiff[];
  /** Lines elsewhere that may bear on it. */
  matches: { path: string; line: number; text: string }[];
}

const isChanged = ({ oldNumber, newNumber }: DiffLine) => !oldNumber || !newNumber;

export function changedWithContext(lines: DiffLine[], context: number): DiffLine[] {
  return lines.filter((_, index) => lines.slice(Math.max(0, index - context), index + context + 1).some(isChanged));
}

/** As a unified diff, in which each hunk's header gives its first line's number in the new file. */
export function diffText({ oldPath, newPath, lines, omitted }: CitationDiff): string {
  const file = newPath === oldPath ? oldPath : newPath ? `${newPath} (was ${oldPath})` : `${oldPath} (deleted)`;
  const text = [`--- ${file}`];
  let next = 0;
  for (const [index, { oldNumber, newNumber, text: code }] of lines.entries()) {
    const number = lines.slice(index).find((line) => line.newNumber)?.newNumber;
    if (number && number !== next) text.push(`@@ line ${number}`);
    next = (number ?? 0) + (newNumber ? 1 : 0);
    text.push(`${!newNumber ? "-" : !oldNumber ? "+" : " "}${code}`);
  }
  return [...text, ...(omitted > 0 ? [`(${omitted} more lines)`] : [])].join("\n");
}

export function packetText({ fact, verdict, reason, diffs, matches }: Packet): string {
  const found = matches.map(({ path, line, text }) => `${formatPlace(path, line)}: ${text}`);
  const heading = [`Fact: ${fact.replace(/\s+/g, " ")}`, `Now ${verdict}: ${reason}`];
  return [
    ...heading,
    ...diffs.map(diffText),
    ...(found.length > 0 ? ["Lines that may bear on it:", ...found] : []),
  ].join("\n");
}

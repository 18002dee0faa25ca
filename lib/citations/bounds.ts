import type { LineRange } from "../domain/citation.ts";
import { indentOf, linesIn, type Origin, type Source } from "./source.ts";

// People cite whole statements and blocks. Where a citation was one, its counterpart is made to be one too.

const MAX_BLOCK_LINES = 3000;
const MAX_WRAPPED_LINES = 40;

/** Matches strings and regular expressions, so as to step over them, and brackets, which it captures. */
const bracket = /"(?:\\.|[^"\\]){0,500}"|'(?:\\.|[^'\\]){0,500}'|\\.|([()[\]{}])/g;
const openers: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** The brackets that are left over when a line follows others that left `open`. */
function unpaired(open: string, line: string | undefined): string {
  let rest = open;
  const text = (line ?? "").slice(0, 2000);
  // Not `matchAll`, which copies the expression for each line.
  for (let match = bracket.exec(text); match; match = bracket.exec(text)) {
    const found = match[1];
    if (found) rest = rest !== "" && openers[found] === rest.at(-1) ? rest.slice(0, -1) : rest + found;
  }
  return rest;
}

/** The line, from `start` on, on which the first block in braces closes. */
function endOfBraces(code: readonly string[], start: number): number | null {
  let open = "";
  let hasOpened = false;
  for (let line = start; line <= Math.min(code.length, start + MAX_BLOCK_LINES); line++) {
    open = unpaired(open, code[line - 1]);
    if (/^[)\]}]/.test(open)) return null;
    hasOpened ||= open.includes("{");
    if (open === "" && hasOpened) return line;
    if (open === "" && /[;}]\s*$/.test(code[line - 1] as string)) return null;
  }
  return null;
}

/** The last line that is indented under a heading such as `def f():`, which may follow decorators. */
function endOfIndentation(code: readonly string[], start: number): number | null {
  let heading = start;
  let open = "";
  for (; heading < start + MAX_WRAPPED_LINES; heading++) {
    open = unpaired(open, code[heading - 1]);
    if (open === "" && !/^\s*@/.test(code[heading - 1] ?? "")) break;
  }
  if (!/:\s*$/.test(code[heading - 1] ?? "")) return null;
  const depth = indentOf(code[start - 1]);
  let last: number | null = null;
  for (let line = heading + 1; line <= Math.min(code.length, start + MAX_BLOCK_LINES); line++) {
    const indent = indentOf(code[line - 1]);
    if (indent > depth) last = line;
    else if (indent >= 0) break;
  }
  return last;
}

export type BlockEnd = (code: readonly string[], start: number) => number | null;

/** How to find the end of a block like the cited one, if exactly one block is cited. */
export function blockEndOf({ source, range, isCode }: Origin): BlockEnd | undefined {
  if (!isCode || range.start === range.end) return undefined;
  return [endOfBraces, endOfIndentation].find((endOf) => endOf(source.code, range.start) === range.end);
}

/** Widens a range until it leaves the same brackets open as the citation did, as after a formatter has wrapped it. */
export function withBalancedBrackets(origin: Origin, target: Source, range: LineRange): LineRange {
  if (!origin.isCode || range.end - range.start > MAX_BLOCK_LINES) return range;
  const leftBy = (code: readonly string[], lines: LineRange) => linesIn(code, lines).reduce(unpaired, "");
  const wanted = leftBy(origin.source.code, origin.range);
  const own = leftBy(target.code, range);
  if (own === wanted) return range;
  let open = own;
  for (let end = range.end + 1; end <= range.end + MAX_WRAPPED_LINES && /[([{]$/.test(open); end++) {
    open = unpaired(open, target.code[end - 1]);
    if (open === wanted) return { start: range.start, end };
  }
  open = own;
  for (
    let start = range.start - 1;
    start >= Math.max(1, range.start - MAX_WRAPPED_LINES) && /^[)\]}]/.test(open);
    start--
  ) {
    open = unpaired(unpaired("", target.code[start - 1]), open);
    if (open === wanted) return { start, end: range.end };
  }
  return range;
}

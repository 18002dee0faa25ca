import { IbidError } from "../../base/errors.ts";
import { occurrencesOf } from "../../base/occurrences.ts";
import { countOfLines, linesOf } from "./lines.ts";

const LISTED_MATCHES = 20;
const SHOWN_AROUND = 3;

/** The edited text, and the range of lines that changed. */
export interface Edit {
  text: string;
  from: number;
  to: number;
}

const invalid = (detail: string) => new IbidError("invalid_request", detail);
const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;

function numbered(lines: string[], from: number, to: number): string {
  return lines
    .slice(from - 1, to)
    .map((line, index) => `${`${from + index}`.padStart(6)}\t${line}`)
    .join("\n");
}

/** A last line of -1, or one past the end, means the end. */
export function viewLines(path: string, text: string, [from = 1, to = -1]: number[] = []): string {
  const lines = linesOf(text);
  if (from < 1 || from > Math.max(1, lines.length) || (to !== -1 && to < from)) {
    throw invalid(`"view_range" must be a first and a last line, from 1. ${path} has ${countOfLines(lines.length)}.`);
  }
  return `${path} (${countOfLines(lines.length)})\n${numbered(lines, from, to === -1 ? lines.length : to)}`;
}

export function viewEdit({ text, from, to }: Edit): string {
  return numbered(linesOf(text), Math.max(1, from - SHOWN_AROUND), to + SHOWN_AROUND);
}

export function replaceOnce(text: string, old: string, replacement: string): Edit {
  // Matches may overlap, as "aa" does twice in "aaa".
  const offsets: number[] = [];
  for (const offset of occurrencesOf(old, text)) if (offsets.push(offset) > LISTED_MATCHES) break;
  const [at] = offsets;
  if (at === undefined) {
    // A model cannot see that a note has CRLF line endings, so retry with them.
    const withReturns = (lines: string) => lines.replace(/\r?\n/g, "\r\n");
    if (withReturns(old) !== old) return replaceOnce(text, withReturns(old), withReturns(replacement));
    throw invalid('"old_str" is not in the note, so nothing changed. View it again: another agent may have edited it.');
  }
  if (offsets.length > 1) {
    const lines = new Set(offsets.slice(0, LISTED_MATCHES).map((offset) => lineAt(text, offset)));
    const where = `${[...lines].join(", ")}${offsets.length > LISTED_MATCHES ? " and more" : ""}`;
    throw invalid(`"old_str" is in the note more than once, on lines ${where}. Add text around it to make it unique.`);
  }
  const edited = text.slice(0, at) + replacement + text.slice(at + old.length);
  return { text: edited, from: lineAt(edited, at), to: lineAt(edited, at + replacement.length) };
}

export function insertAfter(text: string, line: number, addition: string | undefined): Edit {
  if (addition === undefined) throw invalid('Give the text to insert as "insert_text".');
  const lines = linesOf(text);
  const added = linesOf(addition || "\n");
  if (line > lines.length) throw invalid(`"insert_line" must be from 0 to ${lines.length}, the note's last line.`);
  const endsLine = (line === lines.length ? addition : "").endsWith("\n") || text.endsWith("\n");
  const edited = [...lines.slice(0, line), ...added, ...lines.slice(line)];
  // An empty last line exists only with its line feed.
  const end = endsLine || edited.at(-1) === "" ? "\n" : "";
  return { text: edited.join("\n") + end, from: line + 1, to: line + added.length };
}

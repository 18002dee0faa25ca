import { refuseFarTooMany } from "./count-records.ts";
import { decodeFile } from "./decode.ts";
import { readJson } from "./json-formats.ts";
import type { ImportFile, ReadFile } from "./record.ts";
import { importRules, isOwnExport } from "./rules/import-rules.ts";
import { requireProse } from "./rules/require-prose.ts";
import { findHeader, readTable } from "./table.ts";

const SAMPLE_CHARACTERS = 64 * 1024;
const SAMPLE_LINES = 30;

/** Detects the format from the content. It blocks its thread: call `readImportFile` instead. */
export function parseFile(bytes: Buffer, label?: string): ImportFile {
  const { text, encoding } = decodeFile(bytes, label);
  return { ...parseText(withoutFence(text)), encoding };
}

function parseText(text: string): ReadFile {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  // The statements in Ibid's own Markdown export may look like any other format.
  if (isOwnExport(sample)) {
    refuseFarTooMany(text, "rules");
    return importRules(text);
  }
  const firstLines = sample.split("\n", SAMPLE_LINES);
  const offsetOf = (index: number) => firstLines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);

  const jsonStart = findJson(firstLines);
  const header = findHeader(firstLines);
  // Below a table's header, JSON is the text of a cell.
  if (jsonStart !== undefined && !(header && header.index < jsonStart)) {
    refuseFarTooMany(text, "json");
    return readJson(text.slice(offsetOf(jsonStart)), jsonStart + 1);
  }
  refuseFarTooMany(text, header ? "table" : "rules");
  if (header) return readTable(text.slice(offsetOf(header.index)), header);
  requireProse(sample);
  return importRules(text);
}

/** A file that was copied from a chat lies in one code fence. Its lines keep their numbers. */
function withoutFence(text: string): string {
  const opening = /^\s*```\w*[ \t]*(?=\n)/.exec(text.slice(0, 100))?.[0];
  const end = opening ? text.indexOf("\n```", opening.length) : -1;
  if (!opening || end === -1 || text.slice(end + 4).trim() !== "") return text;
  return opening.replace(/[^\n]/g, "") + text.slice(opening.length, end);
}

/** The line to read JSON from. A title or comments may stand above it, but no code fence or bullet of a rule file. */
function findJson(lines: string[]): number | undefined {
  const first = lines.findIndex((line) => /^\s*(?:\[\s*)?\{\s*(?:["'}]|\w+\s*:|$)|^\s*\[\s*(?:\]\s*)?$/.test(line));
  if (first === -1) return undefined;
  // An example in a rule file is indented below the words that introduce it.
  if (/^(?: {4}|\t)/.test(lines[first] as string) && lines.slice(0, first).some((line) => /^[^"\s]/.test(line)))
    return undefined;
  const above = lines.slice(0, first).filter((line) => !/^\s*(?:$|#|\/\/)/.test(line));
  if (above.length > 2 || above.some((line) => /^\s*(?:```|~~~|[-*+] |---)/.test(line))) return undefined;
  // A damaged first record is no title, and must be reported.
  const damaged = above.find((line) => /"\s*:/.test(line));
  return damaged ? lines.indexOf(damaged) : first;
}

import { inSlices } from "../base/work.ts";
import { importTooLarge, limits } from "../domain/limits.ts";
import { refuseFarTooMany } from "./count-records.ts";
import { decodeFile } from "./decode.ts";
import { readJson } from "./json-formats.ts";
import { refuseOtherFormats } from "./other-formats.ts";
import type { ReadFile } from "./record.ts";
import { isOwnExport, readRules } from "./rules.ts";
import { findHeader, readTable } from "./table.ts";

const SAMPLE_CHARACTERS = 64 * 1024;
const SAMPLE_LINES = 30;

/** Reads a file in any of the formats, which it tells by the content. What is wrong with the file as a whole is thrown. */
export async function readImportFile(bytes: Buffer): Promise<ReadFile> {
  if (bytes.length > limits.importBytes) throw importTooLarge();
  const text = withoutFence(await inSlices(decodeFile(bytes)));
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  // Its subjects and statements may look like any other format.
  if (isOwnExport(sample)) return readRuleFile(text);
  const firstLines = sample.split("\n", SAMPLE_LINES);
  const offsetOf = (index: number) => firstLines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);

  const jsonStart = findJson(firstLines);
  const header = findHeader(firstLines);
  // Below a table's header, JSON is the text of a cell.
  if (jsonStart !== undefined && !(header && header.index < jsonStart)) {
    await inSlices(refuseFarTooMany(text, "json"));
    return inSlices(readJson(text, offsetOf(jsonStart)));
  }
  if (header) {
    await inSlices(refuseFarTooMany(text, "table"));
    return readTable(text.slice(offsetOf(header.index)), header);
  }
  refuseOtherFormats(sample);
  return readRuleFile(text);
}

async function readRuleFile(text: string): Promise<ReadFile> {
  await inSlices(refuseFarTooMany(text, "rules"));
  return inSlices(readRules(text));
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
  const above = lines.slice(0, first).filter((line) => !/^\s*(?:$|#|\/\/)/.test(line));
  if (above.length > 2 || above.some((line) => /^\s*(?:```|~~~|[-*+] |---)/.test(line))) return undefined;
  // A damaged first record is no title, and must be reported.
  return above.some((line) => /"\s*:/.test(line)) ? 0 : first;
}

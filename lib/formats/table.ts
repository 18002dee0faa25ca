import { finished } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { inTurn } from "../base/work.ts";
import { tooLarge } from "../domain/limits.ts";
import { type Column, columnOf, type Learning, learningOf } from "./coderabbit.ts";
import { addEntry, type Entry, entryAt, flawAt, malformed, type ReadFile } from "./record.ts";
import { findMergedRows } from "./stray-quotes.ts";

const CHUNK_CHARACTERS = 16 * 1024;
const MAX_ROW_BYTES = 1024 * 1024;
/** Just above the rows of a spreadsheet, all of which may have been saved, empty. */
const MAX_LINES = 1_100_000;
/** Those of a spreadsheet. */
const MAX_COLUMNS = 16_384;
const delimiters = [",", ";", "\t", "|"];

export interface Header {
  /** Counted from 0. */
  index: number;
  delimiter: string;
}

/** The row that names the columns, below any `sep=` line, title and empty rows. */
export function findHeader(firstLines: string[]): Header | undefined {
  const declared = /^"?sep=(.)/i.exec(firstLines[0] ?? "")?.[1];
  const candidates = firstLines.flatMap((line, index) =>
    (declared ? [declared, ...delimiters] : delimiters).flatMap((delimiter) => {
      const known = new Set(line.split(delimiter).map(columnOf).filter(Boolean));
      const isMarkdown = /^\s*[|*-]/.test(line);
      return known.has("learning") && known.size > 1 && !isMarkdown ? [{ index, delimiter }] : [];
    }),
  );
  const isLoneColumn =
    /^"?learning"?(?:[,;\t]\S|\s*$)/i.test(firstLines[0] ?? "") && !/^[=-]+$/.test(firstLines[1] ?? "");
  const delimiter = delimiters.find((candidate) => firstLines[0]?.includes(candidate)) ?? "\t";
  return candidates[0] ?? (isLoneColumn ? { index: 0, delimiter } : undefined);
}

/** `text` starts at the header. */
export async function readTable(text: string, { index, delimiter }: Header): Promise<ReadFile> {
  const entries: Entry[] = [];
  let header: string[] | undefined;
  let columns: (Column | undefined)[] = [];
  let linesTaken = index;
  const nextLine = (): number => linesTaken + parser.info.empty_lines + 1;

  function takeRow({ record: row, raw }: { record: string[]; raw: string }): null {
    if (row.length > MAX_COLUMNS) throw tooLarge(`Line ${nextLine()}`, "16,384 cells", "Remove its empty columns.");
    const start = nextLine();
    const cells = row.map(plainCell);
    linesTaken += row.join("").split("\n").length;
    if (start > MAX_LINES) throw tooLarge("The table", "1,100,000 lines", "Remove its empty rows, or split it.");
    const merged = findMergedRows(raw, start, delimiter, (header ?? cells).length);
    if (merged && !header) throw malformed(`Line ${merged.line}: ${merged.detail}`);
    if (merged) addEntry(entries, merged);
    else if (!header) {
      header = cells;
      columns = columnsOf(header, start);
    } else if (holdsLearning(cells, header)) {
      const width = header.findLastIndex(Boolean) + 1;
      addEntry(
        entries,
        entryAt(start, () => learningOf(byColumn(cells, columns, width))),
      );
    }
    return null;
  }

  const parser = parse({
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    skip_empty_lines: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
    max_record_size: MAX_ROW_BYTES,
    raw: true,
    // The types do not know that `raw` wraps the record.
    on_record: (record) => takeRow(record as unknown as Parameters<typeof takeRow>[0]),
  });
  const failure = finished(parser.resume()).catch((error: unknown) => error);
  for (let from = 0; from < text.length && !parser.errored; ) {
    // Half of a surrogate pair cannot be encoded.
    const to = from + CHUNK_CHARACTERS + ((text.codePointAt(from + CHUNK_CHARACTERS - 1) ?? 0) > 0xffff ? 1 : 0);
    await inTurn(() => parser.write(text.slice(from, to)));
    from = to;
  }
  parser.end();
  const error = await failure;
  // The parser's own message quotes the cell.
  if (error instanceof CsvError) addEntry(entries, flawAt(nextLine(), "A quote in this row is never closed."));
  else if (error) throw error;
  return { format: "coderabbit", entries };
}

/** Not an empty row, the header again, or the sums that someone added below. */
function holdsLearning(cells: string[], header: string[]): boolean {
  const [first, ...rest] = cells.filter(Boolean);
  const isTotal = /^(?:(?:grand |sub)?totals?|sum|count):?$/i.test(first ?? "") && !/\p{L}/u.test(rest.join(""));
  return first !== undefined && !isTotal && `${cells}` !== `${header}`;
}

function columnsOf(header: string[], line: number): (Column | undefined)[] {
  const columns = header.map(columnOf);
  const repeated = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (repeated) throw malformed(`Line ${line} has two columns for the ${repeated}. Remove one.`);
  return columns;
}

function byColumn(cells: string[], columns: (Column | undefined)[], width: number): Learning {
  if (cells.slice(width).some(Boolean)) {
    throw malformed("This row has more cells than the header. Put quotes around a cell that holds the separator.");
  }
  if (cells.length === 1 && width > 1) throw malformed("This row has one cell only. Complete it, or remove it.");
  return Object.fromEntries(columns.flatMap((column, index) => (column ? [[column, cells[index]]] : [])));
}

/** Spreadsheets mark a cell as text with `'` or `="…"`. An apostrophe that opens a quotation stays. */
function plainCell(written: string): string {
  const cell = written.trim().replace(/^="(.*)"$/s, "$1");
  const isMark =
    /^'(?:[=+@-](?![^\s']*'(?!\w))|')/.test(cell) ||
    /^'(?:[^']|(?<=\w)'(?=\w)|(?<=\s)'[^']*')*$/.test(cell.slice(0, 2000));
  return isMark ? cell.slice(1).trim() : cell;
}

import { CsvError, type Info, type Options, parse } from "csv-parse/sync";
import { tooLarge } from "../domain/limits.ts";
import { type Column, columnOf, type Learning, learningOf } from "./coderabbit.ts";
import { addEntry, type Entry, entryAt, type Flaw, flawAt, malformed, type ReadFile } from "./record.ts";

const MAX_ROW_BYTES = 1024 * 1024;
/** Just above the rows of a spreadsheet, all of which may have been saved, empty. */
const MAX_LINES = 1_100_000;
/** A spreadsheet's maximum. */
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
export function readTable(text: string, { index, delimiter }: Header): ReadFile {
  const entries: Entry[] = [];
  let header: string[] | undefined;
  let columns: (Column | undefined)[] = [];
  let linesTaken = index;
  const dialect: Options = {
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    skip_empty_lines: true,
    ltrim: delimiter !== "\t",
    max_record_size: MAX_ROW_BYTES,
  };

  function takeRow({ record: row, raw }: { record: string[]; raw: string }, { empty_lines }: Info): null {
    const line = linesTaken + empty_lines + 1;
    if (row.length > MAX_COLUMNS) throw tooLarge(`Line ${line}`, "16,384 cells", "Remove its empty columns.");
    if (line > MAX_LINES) throw tooLarge("The table", "1,100,000 lines", "Remove its empty rows, or split it.");
    const lineCount = row.join("").split("\n").length;
    linesTaken += lineCount;
    const cells = row.map(plainCell);
    // Read leniently, an unclosed quote ends at any later quote and merges the rows between.
    const error = lineCount > 1 && csvErrorIn(raw, { ...dialect, rtrim: dialect.ltrim });
    if (error) addEntry(entries, flawOf(error, line));
    else if (!header) {
      header = cells;
      columns = columnsOf(header, line);
    } else if (holdsLearning(cells, header)) {
      const width = header.findLastIndex(Boolean) + 1;
      const read = () => learningOf(byColumn(cells, columns, width));
      addEntry(entries, entryAt(line, read));
    }
    return null;
  }

  // People type quotes inside cells. The types do not know that `raw` wraps the record.
  const error = csvErrorIn(text, { ...dialect, relax_quotes: true, raw: true, on_record: takeRow as never });
  if (error) addEntry(entries, flawOf(error, linesTaken + Number(error.empty_lines) + 1));
  return { format: "coderabbit", entries };
}

function csvErrorIn(text: string, options: Options): CsvError | undefined {
  try {
    parse(text, options);
  } catch (error) {
    if (error instanceof CsvError) return error;
    throw error;
  }
}

function flawOf(error: CsvError, line: number): Flaw {
  // The rest of the parser's message quotes the cell, which may be secret.
  const cause = error.message.split(":", 1)[0]?.toLowerCase();
  return flawAt(line, `This row is not valid CSV: ${cause}. Close each quote, and double any quote inside a cell.`);
}

/** False for an empty row, a repeated header or a row of totals. */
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

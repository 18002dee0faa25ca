import { type Flaw, flawAt } from "./record.ts";

/**
 * Quotes are read leniently, since people type them inside cells. A quote that was left open then ends at any quote in
 * a later row, and the rows between become one cell. `written` is a row as the file has it, starting at `line`.
 */
export function findMergedRows(written: string, line: number, delimiter: string, width: number): Flaw | undefined {
  const row = written.replace(/^\s*\n|\n$/g, "");
  if (!row.includes("\n")) return undefined;
  const hasWholeRows = areWholeRows(row.split("\n"), delimiter, width);
  const cell = quotedCellsOf(row, delimiter).find(({ 0: text, index }) => {
    const isClosedMidCell = ![delimiter, undefined].includes(row[index + text.length]);
    return text.includes("\n") && (isClosedMidCell || hasWholeRows);
  });
  if (!cell) return undefined;
  const lineAt = (offset: number) => line + row.slice(0, offset).split("\n").length - 1;
  return flawAt(
    lineAt(cell.index),
    `A quote opens in this row and is only closed by a stray quote in line ${lineAt(cell.index + cell[0].length)}. Close it, and double any quote inside a cell.`,
  );
}

const quotedCell = / *"[^"]*(?:""[^"]*)*" */y;

function quotedCellsOf(row: string, delimiter: string): RegExpExecArray[] {
  const cells: RegExpExecArray[] = [];
  let start = 0;
  do {
    quotedCell.lastIndex = start;
    const cell = quotedCell.exec(row);
    if (cell) cells.push(cell);
    start = row.indexOf(delimiter, start + (cell?.[0].length ?? 0)) + 1;
  } while (start > 0);
  return cells;
}

/** A stray quote at the end of a cell is valid CSV. It shows by lines of full width that repeat a cell, as rows do. */
function areWholeRows(lines: string[], delimiter: string, width: number): boolean {
  const [first = [], ...others] = lines.map((text) => text.split(delimiter));
  const isRepeated = (cell: string, column: number) =>
    /^\S+$/.test(cell) && others.every((row) => row[column] === cell);
  return [first, ...others].every((cells) => cells.length === width) && first.some(isRepeated);
}

import { type Flaw, flawAt } from "./record.ts";

/**
 * Quotes are read leniently, since people type them inside cells. A quote that was left open then ends at any quote in
 * a later row, and the rows between become one cell. `written` is a row as the file has it, starting at `line`.
 */
export function findMergedRows(written: string, line: number, delimiter: string, width: number): Flaw | undefined {
  const row = written.replace(/^\s*\n|\n$/g, "");
  if (!row.includes("\n")) return undefined;
  const separator = delimiter.replace(/\W/, "\\$&");
  const quotedCell = new RegExp(`(?<=^|${separator}) *"[^"]*(?:""[^"]*)*" *`, "g");
  const cell = [...row.matchAll(quotedCell)].find(({ 0: text, index }) => {
    const isClosedMidCell = ![delimiter, undefined].includes(row[index + text.length]);
    return text.includes("\n") && (isClosedMidCell || areWholeRows(row.split("\n"), delimiter, width));
  });
  if (!cell) return undefined;
  const lineAt = (offset: number) => line + row.slice(0, offset).split("\n").length - 1;
  return flawAt(
    lineAt(cell.index),
    `A quote opens in this row and is only closed by a stray quote in line ${lineAt(cell.index + cell[0].length)}. Close it, and double any quote inside a cell.`,
  );
}

/** A stray quote at the end of a cell is valid CSV. It shows by lines of full width that repeat a cell, as rows do. */
function areWholeRows(lines: string[], delimiter: string, width: number): boolean {
  const [first = [], ...others] = lines.map((text) => text.split(delimiter));
  const isRepeated = (cell: string, column: number) =>
    /^\S+$/.test(cell) && others.every((row) => row[column] === cell);
  return [first, ...others].every((cells) => cells.length === width) && first.some(isRepeated);
}

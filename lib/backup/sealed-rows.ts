import { seal, tryUnseal } from "../base/keyring.ts";
import { type Column, isSealed } from "./catalog.ts";

type Values = (string | null)[];

/** PostgreSQL's text format for bytea is \x followed by hexadecimal. */
const PREFIX = "\\x";

/** Re-encrypts a row's sealed values under another key. A value that cannot be decrypted is left unchanged. */
export function reseal(row: string, columns: Column[], from: Buffer, to: Buffer) {
  if (!columns.some(isSealed)) return { row, moved: 0, unreadable: 0 };
  const values: Values = JSON.parse(row);
  let moved = 0;
  let unreadable = 0;
  for (const [index, column] of columns.entries()) {
    const value = isSealed(column) && values[index];
    const plain = value && tryUnseal(from, Buffer.from(value.slice(PREFIX.length), "hex"));
    if (value && !plain) unreadable++;
    if (!plain) continue;
    values[index] = PREFIX + seal(to, plain).toString("hex");
    moved++;
  }
  return { row: JSON.stringify(values), moved, unreadable };
}

/** Sets the sealed values to null. Returns undefined if one of their columns is NOT NULL. */
export function withoutSealed(row: string, columns: Column[]): string | undefined {
  const sealed = columns.map(isSealed);
  if (!sealed.includes(true)) return row;
  if (columns.some(({ nullable }, index) => sealed[index] && !nullable)) return undefined;
  return JSON.stringify((JSON.parse(row) as Values).map((value, index) => (sealed[index] ? null : value)));
}

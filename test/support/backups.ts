import { createHash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import pg from "pg";

export const newSecret = () => randomBytes(32).toString("hex");

const linesOf = (file) => gunzipSync(readFileSync(file)).toString().split("\n").slice(0, -1);

/** Reads a backup as docs/operating/backup.md describes it, without the product's reader. */
export function readBackup(file) {
  const [header, ...records] = linesOf(file).map((line) => JSON.parse(line));
  const tables = {};
  let current;
  for (const record of records) {
    if (record.table) {
      current = { columns: record.columns, rows: [] };
      tables[record.table] = current;
    } else if (Array.isArray(record)) current.rows.push(record);
  }
  return { header, tables, jobs: records.flatMap(({ job }) => job ?? []) };
}

/** Writes a changed copy of a backup, with a checksum that fits it unless `keepChecksum` is set. */
export function rewriteBackup(from, to, change, { keepChecksum = false } = {}) {
  const lines = linesOf(from);
  const text = change(`${lines.slice(0, -1).join("\n")}\n`);
  const checksum = JSON.stringify({ sha256: createHash("sha256").update(text).digest("hex") });
  writeFileSync(to, gzipSync(`${text}${keepChecksum ? lines.at(-1) : checksum}\n`));
  return to;
}

/** Each table's rows in one order. Sealed bytes differ with each key, so only their length is kept. */
export function comparable(tables) {
  const rowsOf = ({ columns, rows }) =>
    rows.map((row) => JSON.stringify(row.map((value, at) => (/^sealed/.test(columns[at]) ? value?.length : value))));
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, rowsOf(table).sort()]));
}

/** What a database has in the same tables and columns. */
export async function storedAs(client, tables) {
  await client.query("SET TimeZone = 'UTC'; SET extra_float_digits = 1");
  const stored = {};
  for (const [name, { columns }] of Object.entries(tables)) {
    const values = columns.map((column) => `${pg.escapeIdentifier(column)}::text`);
    const { rows } = await client.query({ text: `SELECT ${values} FROM "${name}"`, rowMode: "array" });
    stored[name] = { columns, rows };
  }
  return comparable(stored);
}

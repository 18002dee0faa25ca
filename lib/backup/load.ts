import type { ClientBase } from "pg";
import { SetupError } from "../base/errors.ts";
import type { Migration } from "../db/migrate.ts";
import { quoteName } from "../db/sql.ts";
import { type Column, listTables, suspendConstraints, type Table, tableList } from "./catalog.ts";
import { createJobStagingTable, keepDue } from "./jobs.ts";
import type { Backup } from "./read-file.ts";

const BATCH_CHARACTERS = 2 ** 19;

/** Maps a backup row to the row to insert, or to undefined to skip it. */
export type ConvertRow = (row: string, columns: Column[]) => string | undefined;

/** Loads the rows into the schema that the backup's own migrations have just created. */
export async function load(
  client: ClientBase,
  backup: Backup,
  migrations: Migration[],
  convert: ConvertRow,
): Promise<void> {
  const tables = await listTables(client, migrations);
  const restoreConstraints = await suspendConstraints(client, migrations);
  // A migration may have inserted rows that are also in the backup.
  await client.query(`TRUNCATE ${tableList(tables)}`);
  const jobs = batchFor(client, await createJobStagingTable(client));
  let current: { columns: Column[]; rows: typeof jobs } | undefined;
  for await (const entry of backup.entries()) {
    if (typeof entry === "string") {
      if (!current) throw schemaMismatch("a row outside any table");
      const row = convert(entry, current.columns);
      if (row) await current.rows.add(row);
    } else if ("table" in entry) {
      await current?.rows.flush();
      const table = findTable(tables, entry.table, entry.columns);
      current = { columns: table.columns, rows: batchFor(client, insertInto(table)) };
    } else if ("job" in entry) await jobs.add(JSON.stringify(keepDue(entry.job, backup.header.createdAt)));
    else if ("sequence" in entry) await client.query("SELECT setval($1, $2)", [quoteName(entry.sequence), entry.value]);
  }
  await current?.rows.flush();
  await jobs.flush();
  await restoreConstraints();
  await client.query(`ANALYZE ${tableList(tables)}`);
}

const schemaMismatch = (what: string) =>
  new SetupError(`The backup has ${what}, which its own migrations do not create.`);

/** Names and types come from the catalog, so the file cannot inject SQL. */
function findTable(tables: Table[], name: string, columnNames: string[]): Table {
  const table = tables.find((candidate) => candidate.name === name);
  if (!table) throw schemaMismatch(`the table ${name}`);
  const columns = columnNames.map((columnName) => {
    const column = table.columns.find((candidate) => candidate.name === columnName);
    if (!column) throw schemaMismatch(`the column ${name}.${columnName}`);
    return column;
  });
  return { name, columns };
}

function insertInto({ name, columns }: Table): string {
  const names = columns.map((column) => quoteName(column.name));
  const values = columns.map(({ type }, index) => `(value ->> ${index})::${type}`);
  return `INSERT INTO ${quoteName(name)} (${names.join(", ")}) OVERRIDING SYSTEM VALUE
          SELECT ${values.join(", ")} FROM jsonb_array_elements($1::jsonb)`;
}

/** Batches values for a statement that takes one JSON array. */
function batchFor(client: ClientBase, statement: string) {
  const values: string[] = [];
  let characters = 0;
  const flush = async () => {
    characters = 0;
    if (values.length > 0) await client.query(statement, [`[${values.splice(0).join(",")}]`]);
  };
  return {
    flush,
    async add(json: string) {
      values.push(json);
      characters += json.length;
      if (characters >= BATCH_CHARACTERS) await flush();
    },
  };
}

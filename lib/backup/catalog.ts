import type { ClientBase } from "pg";
import type { Migration } from "../db/migrate.ts";
import { quoteName } from "../db/sql.ts";

/** The first two are short-lived, the third is in the backup's header, and a restored session could undo a sign-out. */
const SKIPPED_TABLES = ["SetupPass", "RequestCount", "InheritedKey", "Session"];

export interface Column {
  name: string;
  /** The SQL type. */
  type: string;
  nullable: boolean;
}

export interface Table {
  name: string;
  columns: Column[];
}

export const isSealed = ({ name, type }: Column) => name.startsWith("sealed") && type === "bytea";

const CREATION =
  /\b(?:CREATE (?:OR REPLACE |UNLOGGED |MATERIALIZED )?(?:TABLE|TYPE|FUNCTION|VIEW|SEQUENCE)(?: IF NOT EXISTS)?|RENAME TO)\s+(?:"([^"]+)"|(\w+))/gi;

/** The objects that Ibid's migrations create. The database may be shared, so nothing else is backed up or replaced. */
function createdNames(migrations: Migration[]): string[] {
  return migrations.flatMap(({ sql }) =>
    [...sql.matchAll(CREATION)].map(([, quoted, bare = ""]) => quoted ?? bare.toLowerCase()),
  );
}

const OWN_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())";
const OWN_RELATIONS = `(SELECT oid FROM pg_class WHERE relnamespace = ${OWN_SCHEMA} AND relname = ANY($1))`;

export async function listTables(client: ClientBase, migrations: Migration[]): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT c.relname AS name, json_agg(json_build_object(
              'name', a.attname, 'type', format_type(a.atttypid, a.atttypmod), 'nullable', NOT a.attnotnull)
              ORDER BY a.attnum) AS columns
     FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
     WHERE c.oid IN ${OWN_RELATIONS} AND c.relkind IN ('r', 'p') AND NOT c.relispartition
     GROUP BY 1 ORDER BY 1`,
    [createdNames(migrations)],
  );
  return rows.filter(({ name }) => !SKIPPED_TABLES.includes(name));
}

/** The used sequences. They ignore the snapshot, so each value is at least the highest id in the backup. */
export async function listSequences(client: ClientBase, migrations: Migration[]) {
  const { rows } = await client.query<{ sequence: string; value: string | null }>(
    `SELECT relname AS sequence, pg_sequence_last_value(oid)::text AS value FROM pg_class
     WHERE relkind = 'S' AND (oid IN ${OWN_RELATIONS} OR oid IN (
       SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refobjid IN ${OWN_RELATIONS}))
     ORDER BY 1`,
    [createdNames(migrations)],
  );
  return rows.filter(({ value }) => value !== null);
}

/** Drops without CASCADE, so the restore fails if someone else's view or foreign key depends on Ibid's tables. */
export async function dropSchema(client: ClientBase, migrations: Migration[]): Promise<void> {
  const { rows } = await client.query<{ statement: string }>(
    `SELECT format('DROP %s IF EXISTS %s', kind, string_agg(name, ', ')) AS statement FROM (
       SELECT CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END,
              oid::regclass::text FROM pg_class WHERE oid IN ${OWN_RELATIONS} AND relkind IN ('r', 'p', 'v', 'm', 'S')
       UNION ALL
       SELECT 'FUNCTION', oid::regprocedure::text FROM pg_proc WHERE pronamespace = ${OWN_SCHEMA} AND proname = ANY($1)
       UNION ALL
       SELECT 'TYPE', oid::regtype::text FROM pg_type WHERE typnamespace = ${OWN_SCHEMA} AND typname = ANY($1)
     ) AS objects (kind, name)
     GROUP BY kind ORDER BY array_position('{VIEW,MATERIALIZED VIEW,TABLE,SEQUENCE,FUNCTION,TYPE}', kind)`,
    [[...createdNames(migrations), "_prisma_migrations"]],
  );
  for (const { statement } of rows) await client.query(statement);
}

/**
 * Drops foreign keys and indexes and disables triggers, so that rows load quickly, in any order and unaltered. It needs
 * only table ownership. Returns a function that restores them, which also validates every foreign key.
 */
export async function suspendConstraints(client: ClientBase, migrations: Migration[]): Promise<() => Promise<void>> {
  const { rows } = await client.query<{ remove: string; restore: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS remove,
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS restore,
            1 AS turn
     FROM pg_constraint WHERE contype = 'f' AND conrelid IN ${OWN_RELATIONS}
     UNION ALL
     SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
            format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname), 2
     FROM pg_trigger WHERE NOT tgisinternal AND tgenabled = 'O' AND tgrelid IN ${OWN_RELATIONS}
     UNION ALL
     SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid), 3
     FROM pg_index WHERE indrelid IN ${OWN_RELATIONS}
       AND indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE contype <> 'f')
     ORDER BY turn`,
    [createdNames(migrations)],
  );
  for (const { remove } of rows) await client.query(remove);
  return async () => {
    for (const { restore } of rows.toReversed()) await client.query(restore);
  };
}

export const tableList = (tables: Table[]) => tables.map(({ name }) => quoteName(name)).join(", ");

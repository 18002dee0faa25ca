import { randomBytes } from "node:crypto";
import type { ClientBase } from "pg";
import { SetupError } from "../base/errors.ts";
import { deriveKey, seal } from "../base/keyring.ts";
import { packagePath, packageVersion } from "../base/package-path.ts";
import { appliedMigrations, knownMigrations, readMigrations } from "../db/migrate.ts";
import { inTransaction, quoteName } from "../db/sql.ts";
import { hashKeyOf, isOtherSecret } from "../db/stored-keys.ts";
import { isSealed, listSequences, listTables, type Table, tableList } from "./catalog.ts";
import { fetchBatches } from "./cursor.ts";
import { FORMAT, type Header, SESSION_SETTINGS, type Totals, VERSION } from "./format.ts";
import { unfinishedJobs } from "./jobs.ts";
import { describePlace, type Place } from "./place.ts";
import { reseal } from "./sealed-rows.ts";
import type { WriteLines } from "./write-file.ts";

const BATCH_ROWS = 500;
/** A webhook body can be megabytes long, so rows with more encrypted bytes than this are fetched one at a time. */
const LARGE_BYTES = 32_768;

export function noData(place: Place): SetupError {
  const fix = place.databaseUrl
    ? "Check DATABASE_URL, or unset it for the embedded database"
    : "Give the server's folder with --data-dir, or set DATABASE_URL";
  return new SetupError(`There is no data from Ibid in ${describePlace(place)}. ${fix}.`);
}

/** `unreadable` lists the tables with values encrypted under an earlier secret, which a restore cannot decrypt. */
export type Dumped = Totals & { unreadable: string[] };

/** Writes a read-only snapshot of the database. `secret` is IBID_SECRET, or else the data folder's generated secret. */
export async function dump(client: ClientBase, place: Place, secret: string, write: WriteLines): Promise<Dumped> {
  const before = await readSchema(client, place);
  const snapshot = async () => {
    // Lock before taking the snapshot: a table that a migration or a restore rewrote after it would look empty.
    await client.query(`${SESSION_SETTINGS}; LOCK TABLE ${tableList(before.tables)} IN ACCESS SHARE MODE`);
    return writeSnapshot(client, place, secret, write);
  };
  return inTransaction(client, snapshot, "ISOLATION LEVEL REPEATABLE READ READ ONLY");
}

async function readSchema(client: ClientBase, place: Place) {
  const release = await readMigrations(packagePath("prisma", "migrations"));
  const applied = await appliedMigrations(client);
  if (!applied.some(({ name }) => name === release[0]?.name)) throw noData(place);
  const migrations = knownMigrations(applied, release, "database");
  return { migrations, tables: await listTables(client, migrations) };
}

async function writeSnapshot(client: ClientBase, place: Place, secret: string, write: WriteLines): Promise<Dumped> {
  const { migrations, tables } = await readSchema(client, place);
  if (await isOtherSecret(client, secret)) {
    throw new SetupError("The server runs under another secret. Set IBID_SECRET exactly as the server has it.");
  }
  const sealKey = deriveKey(secret, "seal");
  const fileKey = randomBytes(32);
  const header: Header = {
    format: FORMAT,
    version: VERSION,
    release: packageVersion(),
    createdAt: new Date().toISOString(),
    migrations: migrations.map(({ name, checksum }) => ({ name, checksum })),
    hashKey: (await hashKeyOf(client, secret)).toString("hex"),
    // A generated secret is stored with the data and lost with it, so this backup must be readable without it.
    fileKey: place.secret ? { sealed: seal(sealKey, fileKey).toString("hex") } : { plain: fileKey.toString("hex") },
  };
  const totals: Totals = { rows: {}, sealed: {}, jobs: 0 };
  const unreadable = new Set<string>();
  async function* lines(): AsyncGenerator<string[]> {
    yield [JSON.stringify(header)];
    for (const table of tables) yield* tableLines(table);
    for await (const jobs of unfinishedJobs(client)) {
      totals.jobs += jobs.length;
      yield jobs.map((job) => `{"job":${job}}`);
    }
    yield [...(await listSequences(client, migrations)), { end: totals }].map((record) => JSON.stringify(record));
  }

  async function* tableLines({ name, columns }: Table): AsyncGenerator<string[]> {
    yield [JSON.stringify({ table: name, columns: columns.map((column) => column.name) })];
    for await (const batch of rowsOf(client, { name, columns })) {
      totals.rows[name] = (totals.rows[name] ?? 0) + batch.length;
      yield batch.map((original) => {
        const resealed = reseal(original, columns, sealKey, fileKey);
        if (resealed.unreadable > 0) unreadable.add(name);
        if (resealed.moved > 0) totals.sealed[name] = (totals.sealed[name] ?? 0) + resealed.moved;
        return resealed.row;
      });
    }
  }

  await write(lines());
  if (Object.keys(totals.rows).length === 0) throw noData(place);
  return { ...totals, unreadable: [...unreadable] };
}

async function* rowsOf(client: ClientBase, { name, columns }: Table): AsyncGenerator<string[]> {
  const values = columns.map((column) => `${quoteName(column.name)}::text`);
  const query = `SELECT to_json(ARRAY[${values.join(", ")}])::text FROM ${quoteName(name)}`;
  const sizes = columns.filter(isSealed).map((column) => `coalesce(octet_length(${quoteName(column.name)}), 0)`);
  const isLarge = `${sizes.join(" + ") || 0} > ${LARGE_BYTES}`;
  yield* fetchBatches(client, `${query} WHERE NOT ${isLarge}`, BATCH_ROWS);
  yield* fetchBatches(client, `${query} WHERE ${isLarge}`, 1);
}

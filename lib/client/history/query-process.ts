// A child process that runs one query: the database file is its argument, the SQL is on stdin, and the result goes to
// stdout.
import { text } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { constants, DatabaseSync } from "@photostructure/sqlite";
import { HISTORY_LIMITS, type QueryResult } from "../../domain/history.ts";

const MAX_RESIDENT_BYTES = 2 ** 30;
const MAX_VALUE_BYTES = 16 * 2 ** 20;
/** Leaves room for the truncation notice. */
const ROOM = HISTORY_LIMITS.characters - 200;
const ONLY_READS = "Only one SELECT or WITH that reads is allowed.";

/** The time and memory limits run in a thread of this process, so that they hold even if the parent is killed. */
const WATCHDOG = `
  const end = Date.now() + ${HISTORY_LIMITS.seconds * 1000};
  setInterval(() => {
    if (Date.now() > end || process.memoryUsage.rss() > ${MAX_RESIDENT_BYTES}) process.kill(process.pid, "SIGKILL");
  }, 50);`;

const reading = [constants.SQLITE_SELECT, constants.SQLITE_READ, constants.SQLITE_FUNCTION, constants.SQLITE_RECURSIVE];

function openToRead(file: string) {
  const db = new DatabaseSync(file, { readOnly: true, timeout: 2000, limits: { length: MAX_VALUE_BYTES, attach: 0 } });
  // Initializing a virtual table looks like a write, so do it before installing the authorizer.
  db.exec("PRAGMA temp_store = MEMORY; SELECT 1 FROM search_index, json_each('1'), json_tree('1') LIMIT 0");
  db.setAuthorizer((action, name) => {
    // FTS5 reads this pragma to validate its cache.
    const isAllowed = reading.includes(action) || (action === constants.SQLITE_PRAGMA && name === "data_version");
    return isAllowed ? constants.SQLITE_OK : constants.SQLITE_DENY;
  });
  return db;
}

function plain(value: unknown): string | number | null {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  return value instanceof Uint8Array ? `(${value.length} bytes)` : (value as string | number | null);
}

const isBlank = (sql: string) => sql.replace(/--.*|\/\*[\s\S]*?(?:\*\/|$)|[\s;]/g, "") === "";

function run(file: string, sql: string): QueryResult {
  if (isBlank(sql) || sql.includes("\0")) throw new Error(ONLY_READS);
  const statement = openToRead(file).prepare(sql);
  // SQLite compiles only the first statement and silently ignores the rest.
  const compiled = statement.expandedSQL ?? "";
  if (!sql.startsWith(compiled)) throw new Error("it has parameters. Write their values into it");
  if (!isBlank(sql.slice(compiled.length)) || statement.columns().length === 0) throw new Error(ONLY_READS);
  const names = statement.columns().map(({ name }) => name.slice(0, 100));
  const columns = names.map((name, index) => (names.indexOf(name) === index ? name : `${name}_${index + 1}`));
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);

  const rows: QueryResult["rows"] = [];
  let room = ROOM;
  for (const values of statement.iterate() as Iterable<unknown[]>) {
    const rowWithin = (characters: number) => {
      const cut = values
        .map(plain)
        .map((value) => (typeof value === "string" ? value.slice(0, characters).toWellFormed() : value));
      return Object.fromEntries(cut.map((value, index) => [columns[index], value]));
    };
    const row = rowWithin(ROOM);
    room -= JSON.stringify(row).length + 1;
    if (room >= 0 && rows.length < HISTORY_LIMITS.rows) {
      rows.push(row);
      continue;
    }
    // A first row that is too long is shortened, or the answer would look empty.
    for (let characters = ROOM >> 1; rows.length === 0 && characters > 0; characters >>= 1) {
      if (JSON.stringify(rowWithin(characters)).length < ROOM) rows.push(rowWithin(characters));
    }
    return { columns, rows, truncated: true };
  }
  return { columns, rows, truncated: false };
}

function answer(file: string, sql: string): QueryResult | { refusal: string } {
  try {
    return run(file, sql);
  } catch (error) {
    const { message } = error as Error;
    const isWrite = /not authorized|authorization denied|readonly|may not be modified/.test(message);
    return {
      refusal: isWrite || message === ONLY_READS ? ONLY_READS : `SQLite refused the query: ${message.slice(0, 500)}.`,
    };
  }
}

new Worker(WATCHDOG, { eval: true }).unref();
process.stdout.write(JSON.stringify(answer(process.argv[2] ?? "", await text(process.stdin))));

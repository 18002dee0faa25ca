import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import { errorCodeOf, SetupError } from "../../base/errors.ts";
import { homeFolder } from "../settings.ts";
import { historyFile, oldestKept } from "./settings.ts";

export type Database = DatabaseSyncInstance;

const FORMAT_VERSION = 1;
const BUSY_TIMEOUT_MS = 4000;
const codes = { busy: 5, corrupt: 11, notADatabase: 26 };

const tables = {
  sessions: `TABLE sessions (id TEXT PRIMARY KEY, cwd TEXT, repository TEXT, branch TEXT, summary TEXT, agent_name TEXT,
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL)`,
  turns: `TABLE turns (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, turn_index INTEGER NOT NULL, user_message TEXT,
    assistant_response TEXT, timestamp TEXT NOT NULL)`,
  checkpoints: `TABLE checkpoints (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, checkpoint_number INTEGER NOT NULL,
    title TEXT, overview TEXT, next_steps TEXT, created_at TEXT NOT NULL, UNIQUE (session_id, checkpoint_number))`,
  session_files: `TABLE session_files (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, file_path TEXT NOT NULL,
    tool_name TEXT, turn_index INTEGER, first_seen_at TEXT NOT NULL, UNIQUE (session_id, file_path))`,
  session_refs: `TABLE session_refs (id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, ref_type TEXT NOT NULL,
    ref_value TEXT NOT NULL, turn_index INTEGER, created_at TEXT NOT NULL, UNIQUE (session_id, ref_type, ref_value))`,
  search_index: `VIRTUAL TABLE search_index USING fts5(content, session_id UNINDEXED, source_type UNINDEXED,
    source_id UNINDEXED, tokenize = 'porter unicode61')`,
};

const SCHEMA = `
  ${Object.values(tables)
    .map((table) => `CREATE ${table};`)
    .join("\n")}
  CREATE INDEX sessions_by_update ON sessions (updated_at);
  CREATE INDEX turns_by_session ON turns (session_id, turn_index);
  CREATE INDEX turns_by_time ON turns (timestamp);
  CREATE INDEX files_by_time ON session_files (first_seen_at);
  CREATE INDEX refs_by_time ON session_refs (created_at);
  INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1);
  PRAGMA user_version = ${FORMAT_VERSION};`;

/** Ids of turns and checkpoints derive from their time, so the search index, keyed by them, needs no sort by time. */
export function firstIdAt(time: string): number {
  return Date.parse(time) * 1000;
}

const sqliteCodeOf = (error: unknown) => ((error as { errcode?: number }).errcode ?? 0) & 0xff;
const isDamage = (error: unknown) => [codes.corrupt, codes.notADatabase].includes(sqliteCodeOf(error));

export function inTransaction<T>(db: Database, work: () => T): T {
  db.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    db.exec("COMMIT");
    return result;
  } finally {
    if (db.isTransaction) db.exec("ROLLBACK");
  }
}

async function open(): Promise<Database> {
  mkdirSync(homeFolder(), { recursive: true, mode: 0o700 });
  // SQLite gives its journal the file's mode.
  if (existsSync(historyFile())) chmodSync(historyFile(), 0o600);
  else writeFileSync(historyFile(), "", { flag: "a", mode: 0o600 });
  for (const start = performance.now(); ; await delay(5 + 20 * Math.random())) {
    const db = new DatabaseSync(historyFile(), { timeout: BUSY_TIMEOUT_MS });
    try {
      db.exec("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
      const version = () => db.prepare("PRAGMA user_version").get().user_version;
      if (version() === 0) inTransaction(db, () => version() === 0 && db.exec(SCHEMA));
      if (version() > FORMAT_VERSION)
        throw new SetupError(`${historyFile()} is from a newer release of Ibid. Use that.`);
      return db;
    } catch (error) {
      db.close();
      // SQLite's busy timeout does not apply while another process creates or removes the WAL, so retry here.
      if (sqliteCodeOf(error) !== codes.busy || performance.now() - start > BUSY_TIMEOUT_MS) throw error;
    }
  }
}

/** Opens or creates the history database, and deletes expired rows before running `work`. */
export async function withHistory<T>(work: (db: Database) => T | Promise<T>): Promise<T> {
  let db: Database | undefined;
  try {
    db = await open();
    expire(db);
    return await work(db);
  } catch (error) {
    throw explained(error);
  } finally {
    db?.close();
  }
}

function explained(error: unknown): unknown {
  if (isDamage(error)) return new SetupError(`${historyFile()} is damaged. \`ibid history clear\` resets it.`);
  const isOfFile = sqliteCodeOf(error) > 0 || /^E[A-Z]+$/.test(`${errorCodeOf(error)}`);
  return isOfFile ? new SetupError(`${historyFile()} cannot be used: ${(error as Error).message}.`) : error;
}

function expire(db: Database): void {
  const values = { $time: oldestKept() };
  const firstKept = firstIdAt(values.$time);
  const expired = {
    sessions: "updated_at < $time",
    turns: `id < ${firstKept}`,
    checkpoints: `id < ${firstKept}`,
    session_files: "first_seen_at < $time",
    session_refs: "created_at < $time",
    search_index: `rowid < ${firstKept}`,
  };
  const conditions = Object.entries(expired).map(([table, where]) => `FROM ${table} WHERE ${where}`);
  const run = (sql: string) => (sql.includes("$time") ? db.prepare(sql).all(values) : db.prepare(sql).all());
  if (conditions.every((rows) => run(`SELECT 1 ${rows} LIMIT 1`).length === 0)) return;
  inTransaction(db, () => {
    // A summary quotes the session's first turn, which may be expiring.
    run(`UPDATE sessions SET summary = (
        SELECT substr(user_message, 1, 200) FROM turns WHERE session_id = sessions.id AND id >= ${firstKept} ORDER BY id LIMIT 1)
      WHERE id IN (SELECT session_id FROM turns WHERE id < ${firstKept})`);
    for (const rows of conditions) run(`DELETE ${rows}`);
  });
  db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
}

/** Overwrites every page and truncates the WAL. The file is kept, since another agent may have it open. */
export async function deleteHistory(): Promise<void> {
  if (!existsSync(historyFile())) return;
  let db: Database | undefined;
  try {
    const opened = await open();
    db = opened;
    const drops = Object.keys(tables).map((table) => `DROP TABLE ${table};`);
    inTransaction(opened, () => opened.exec(drops.join("") + SCHEMA));
    // Checkpoint the zeroed pages before VACUUM shrinks the file.
    for (const step of ["", "VACUUM"]) {
      opened.exec(step);
      if (opened.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get().busy) {
        throw new SetupError(
          "The history is deleted, but a program that is reading it keeps the old pages. End that, and run this again.",
        );
      }
    }
  } catch (error) {
    if (!isDamage(error)) throw explained(error);
    for (const suffix of ["", "-wal", "-shm"]) rmSync(historyFile() + suffix, { force: true });
  } finally {
    db?.close();
  }
}

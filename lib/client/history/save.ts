import { type Database, firstIdAt, inTransaction } from "./database.ts";
import { type Checkpoint, maskSession, refsIn, type Session, type Turn } from "./session.ts";
import { oldestKept } from "./settings.ts";

// All text is written here, and masked first, so that neither the database nor its WAL ever holds a secret.

/** A hook and a transcript give one turn slightly different times. */
const SAME_TURN_MS = 60_000;
/** VS Code and Copilot CLI run Claude Code's hooks beside their own. */
const SAME_EVENT_MS = 5000;
const SUMMARY_CHARACTERS = 200;

interface TurnRow {
  id: number;
  turn_index: number;
  user_message: string | null;
  assistant_response: string | null;
  timestamp: string;
}

const apart = (row: TurnRow, turn: Turn) => Math.abs(Date.parse(row.timestamp) - Date.parse(turn.time));

/** Adds what a hook reports: a new turn for a prompt, and anything else to the latest turn. */
export function saveEvent(db: Database, unmasked: Session): void {
  const session = maskSession(unmasked);
  inTransaction(db, () => {
    saveHeading(db, session);
    for (const turn of session.turns) {
      const last: TurnRow | undefined = db
        .prepare("SELECT * FROM turns WHERE session_id = ? ORDER BY turn_index DESC, id DESC LIMIT 1")
        .get(session.id);
      if (last && continues(last, turn)) saveTurn(db, session.id, turn, last.turn_index, last);
      else saveTurn(db, session.id, turn, (last?.turn_index ?? -1) + 1);
    }
  });
}

function continues(last: TurnRow, turn: Turn): boolean {
  if (turn.prompt === undefined) return true;
  if (turn.prompt !== last.user_message) return false;
  if (turn.response === undefined) return last.assistant_response === null && apart(last, turn) < SAME_EVENT_MS;
  return (
    last.assistant_response === null || last.assistant_response === turn.response || apart(last, turn) < SAME_EVENT_MS
  );
}

/** Saves a whole session. Turns already saved by an earlier import or by the hooks are updated. */
export function saveSession(db: Database, unmasked: Session) {
  const oldest = oldestKept();
  const expired = unmasked.turns.filter(({ time }) => time < oldest).length;
  if (unmasked.time < oldest) return { added: 0, known: 0, expired: unmasked.turns.length };
  const session = maskSession(unmasked);
  const turns = [...session.turns.entries()].filter(([, { time }]) => time >= oldest);
  return inTransaction(db, () => {
    saveHeading(db, {
      ...session,
      summary: expired > 0 ? undefined : session.summary,
      turns: turns.map(([, turn]) => turn),
    });
    const rows = new Set<TurnRow>(db.prepare("SELECT * FROM turns WHERE session_id = ? ORDER BY id").all(session.id));
    let known = 0;
    for (const [index, turn] of turns) {
      const row = [...rows].find(
        (row) => row.user_message === (turn.prompt ?? null) && apart(row, turn) < SAME_TURN_MS,
      );
      if (row && rows.delete(row)) known++;
      saveTurn(db, session.id, turn, index, row);
    }
    for (const [index, checkpoint] of session.checkpoints.entries()) {
      if (checkpoint.time >= oldest) saveCheckpoint(db, session.id, checkpoint, index + 1);
    }
    return { added: turns.length - known, known, expired };
  });
}

function saveHeading(db: Database, { id, cwd, repository, branch, summary, agent, time, turns }: Session): void {
  const title = (summary ?? turns[0]?.prompt)?.replace(/\s+/g, " ").trim().slice(0, SUMMARY_CHARACTERS).toWellFormed();
  db.prepare(`
    INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
      cwd = coalesce(cwd, excluded.cwd), repository = coalesce(repository, excluded.repository),
      branch = coalesce(excluded.branch, branch), agent_name = coalesce(agent_name, excluded.agent_name),
      summary = ${summary ? "excluded.summary" : "coalesce(summary, excluded.summary)"},
      created_at = min(created_at, excluded.created_at), updated_at = max(updated_at, excluded.updated_at)`).run(
    ...[id, cwd, repository, branch, title, agent, turns[0]?.time ?? time, time].map((value) => value ?? null),
  );
}

function saveTurn(db: Database, session: string, turn: Turn, index: number, row?: TurnRow): void {
  const prompt = row ? row.user_message : (turn.prompt ?? null);
  const response = turn.response ?? row?.assistant_response ?? null;
  const addFile = db.prepare("INSERT OR IGNORE INTO session_files VALUES (NULL, ?, ?, ?, ?, ?)");
  const added = turn.files.filter(
    ({ path, tool = null }) => addFile.run(session, path, tool, index, turn.time).changes,
  );
  if (row?.turn_index !== index || row.assistant_response !== response || added.length > 0) {
    const id = row?.id ?? freeIdAt(db, turn.time);
    const values = [id, session, index, prompt, response, row?.timestamp ?? turn.time];
    db.prepare("INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?)").run(...values);
    const files = db
      .prepare("SELECT file_path FROM session_files WHERE session_id = ? AND turn_index = ?")
      .all(session, index);
    saveForSearch(db, id, session, "turn", [prompt, response, ...files.map(({ file_path }) => file_path)]);
  }
  const addRef = db.prepare("INSERT OR IGNORE INTO session_refs VALUES (NULL, ?, ?, ?, ?, ?)");
  for (const { type, value } of [...turn.refs, ...refsIn(turn.prompt), ...refsIn(turn.response)]) {
    addRef.run(session, type, value, index, turn.time);
  }
}

function saveCheckpoint(db: Database, session: string, checkpoint: Checkpoint, number: number): void {
  const { time, title = null, overview = null, nextSteps = null } = checkpoint;
  const id = freeIdAt(db, time);
  const { changes } = db
    .prepare("INSERT OR IGNORE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)")
    .run(id, session, number, title, overview, nextSteps, time);
  if (changes) saveForSearch(db, id, session, "checkpoint", [title, overview, nextSteps]);
}

function freeIdAt(db: Database, time: string): number {
  const isTaken = db.prepare("SELECT 1 FROM search_index WHERE rowid = CAST(? AS INTEGER)");
  let id = firstIdAt(time);
  while (isTaken.get(id)) id++;
  return id;
}

function saveForSearch(db: Database, id: number, session: string, type: string, texts: (string | null)[]): void {
  db.prepare(
    "INSERT OR REPLACE INTO search_index (rowid, content, session_id, source_type, source_id) VALUES (?, ?, ?, ?, ?)",
  ).run(BigInt(id), texts.filter(Boolean).join("\n"), session, type, BigInt(id));
}

import { DatabaseSync } from "@photostructure/sqlite";
import { SetupError } from "../../base/errors.ts";
import { type Session, type Turn, textOf, timeOf } from "./session.ts";

type Row = Record<string, unknown>;

/** Reads the database in place, so that its secrets are not copied. Its schema varies between Copilot versions. */
export function* readCopilotStore(file: string): Generator<Session> {
  const db = new DatabaseSync(file, { readOnly: true, timeout: 4000 });
  try {
    const schema = db.prepare("SELECT name FROM sqlite_master").all();
    const tables = schema.map(({ name }) => name);
    if (!tables.includes("sessions") || !tables.includes("turns")) {
      throw new SetupError("It is a SQLite file, but without the sessions and turns of Copilot's session-store.db.");
    }
    for (const row of db.prepare("SELECT * FROM sessions").all()) {
      yield sessionOf(row, (table) =>
        tables.includes(table) ? db.prepare(`SELECT * FROM ${table} WHERE session_id = ?`).all(row.id) : [],
      );
    }
  } finally {
    db.close();
  }
}

const by = (column: string) => (a: Row, b: Row) => Number(a[column]) - Number(b[column]);

function sessionOf(row: Row, rowsOf: (table: string) => Row[]): Session {
  const turnRows = rowsOf("turns").sort(by("turn_index"));
  const begun = timeOf(row.created_at) ?? timeOf(row.updated_at) ?? timeOf(turnRows[0]?.timestamp);
  if (!begun) throw new SetupError(`The session ${row.id} has no time that can be read.`);
  const turns = turnRows.map(
    (turn): Turn => ({
      time: timeOf(turn.timestamp) ?? begun,
      prompt: textOf(turn.user_message),
      response: textOf(turn.assistant_response),
      files: [],
      refs: [],
    }),
  );
  const turnOf = ({ turn_index }: Row): Turn => {
    if (turns.length === 0) turns.push({ time: begun, files: [], refs: [] });
    return turns.at(turnRows.findIndex((turn) => turn.turn_index === turn_index)) as Turn;
  };
  for (const file of rowsOf("session_files"))
    turnOf(file).files.push({ path: `${file.file_path}`, tool: textOf(file.tool_name) });
  for (const ref of rowsOf("session_refs"))
    turnOf(ref).refs.push({ type: `${ref.ref_type}`, value: `${ref.ref_value}` });
  const checkpoints = rowsOf("checkpoints")
    .sort(by("checkpoint_number"))
    .map((checkpoint) => ({
      time: timeOf(checkpoint.created_at) ?? begun,
      title: textOf(checkpoint.title),
      overview: textOf(checkpoint.overview),
      nextSteps: textOf(checkpoint.next_steps),
    }));
  const times = [timeOf(row.updated_at) ?? begun, ...[...turns, ...checkpoints].map(({ time }) => time)];
  return {
    id: `${row.id}`,
    agent: textOf(row.agent_name) ?? "copilot",
    cwd: textOf(row.cwd),
    repository: textOf(row.repository),
    branch: textOf(row.branch),
    summary: textOf(row.summary),
    time: times.sort().at(-1) as string,
    turns,
    checkpoints,
  };
}

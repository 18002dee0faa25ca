import { statSync } from "node:fs";
import { orUndefined } from "../../base/or-undefined.ts";
import { CONTRADICTED } from "../../domain/recall-text.ts";
import type { HookEvent } from "../hook/event.ts";
import type { Fields } from "../hook/input.ts";
import { readSettings } from "../settings.ts";
import { findWorkspace } from "../workspace.ts";
import { readTranscript } from "./claude-transcript.ts";
import { withHistory } from "./database.ts";
import { saveEvent } from "./save.ts";
import { filesOf, type Turn, textOf } from "./session.ts";

/** The latest turn is at the end, and the transcript may have hundreds of megabytes. */
const TAIL_BYTES = 4 * 2 ** 20;

/** Records one hook event: a prompt, a tool call, or the end of an answer. */
export async function recordEvent(agent: string | undefined, event: HookEvent, fields: Fields): Promise<void> {
  const { kind, session, subagent, cwd = process.cwd() } = event;
  if (kind === "subagent" || kind === "compact" || (kind === "start" && (event.name || event.source))) return;
  // A sub-agent's task and the stop hook's message arrive as prompts, but are not the person's words.
  // Gemini CLI repeats the prompt at each stop, which would make the second a new turn.
  const prompt = subagent || kind === "stop" || event.prompt?.includes(CONTRADICTED) ? undefined : textOf(event.prompt);
  const time = new Date().toISOString();
  const [turn, workspace] = await Promise.all([turnOf(fields, prompt, time), findWorkspace(cwd)]);
  if (!turn.prompt && !turn.response && turn.files.length === 0) return;
  // Early releases of Copilot CLI name no session.
  const id = session ?? `${agent} ${time.slice(0, 10)} ${cwd}`;
  const place = { cwd, repository: workspace?.repository ?? undefined, branch: workspace?.branch ?? undefined };
  await withHistory((db) => saveEvent(db, { id, agent, ...place, time, turns: [turn], checkpoints: [] }));
}

async function turnOf(fields: Fields, prompt: string | undefined, time: string): Promise<Turn> {
  const response = textOf(fields.last_assistant_message ?? fields.prompt_response ?? fields.text)?.trim();
  const tool = fields.tool_name ?? fields.toolName;
  const files = tool ? filesOf(tool, argumentsOf(fields.tool_input ?? fields.toolArgs)) : filesOf("edit", fields);
  const transcript = !fields.prompt && !tool && files.length === 0 && textOf(fields.transcript_path);
  const written = transcript && (await latestTurnIn(transcript).catch(() => undefined));
  if (!written) return { time, prompt, response, files, refs: [] };
  // The hook can run before the last message has reached the transcript.
  const isMissing = response && !written.response?.includes(response);
  return isMissing ? { ...written, response: [written.response, response].filter(Boolean).join("\n\n") } : written;
}

/** Copilot CLI passes tool arguments as a JSON string. */
function argumentsOf(input: unknown): unknown {
  return typeof input === "string" ? orUndefined(() => JSON.parse(input)) : input;
}

/** Ignores a turn from before the history was cleared. Only Claude Code's transcripts can be parsed. */
async function latestTurnIn(file: string): Promise<Turn | undefined> {
  const { session } = await readTranscript(file, Math.max(0, statSync(file).size - TAIL_BYTES));
  const turn = session?.turns.at(-1);
  return turn && turn.time >= (readSettings().historyClearedAt ?? "") ? turn : undefined;
}

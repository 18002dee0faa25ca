import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { filesOf, refsIn, type Session, type Turn, textOf, timeOf } from "./session.ts";

type Fields = Record<string, unknown>;

/** What Claude Code adds to a message, which the person did not type. */
// Not linear: it reads only what this person typed, on their own machine.
const additions =
  /<(system-reminder|local-command-\w+|command-message|bash-std\w+|ide_\w+|task-notification)>[\s\S]*?<\/\1>|<\/?bash-input>|^\[Request interrupted by user.*\]$/g;

/** A slash command, which is written back as it was typed. */
// Not linear: it reads only what this person typed, on their own machine.
const command = /<command-name>(.*?)<\/command-name>\s*(?:<command-args>([\s\S]*?)<\/command-args>)?/;

const fieldsOf = (value: unknown): Fields => ({ ...(value as object) });

function blocksOf(content: unknown): Fields[] {
  return Array.isArray(content) ? content.map(fieldsOf) : [{ type: "text", text: content }];
}

function wordsOf(content: unknown): string {
  return blocksOf(content)
    .flatMap(({ type, text }) => (type === "text" && textOf(text)) || [])
    .join("\n");
}

/**
 * Reads prompts, answers and file names. Thinking and the tools' inputs and outputs are left out. `session` is null if
 * no line is one of Claude Code's, and `brokenLines` has the numbers of the lines that are not JSON.
 */
export async function readTranscript(file: string, start = 0) {
  const session: Session = { id: "", agent: "claude-code", time: "", turns: [], checkpoints: [] };
  const brokenLines: number[] = [];
  let number = 0;
  let isKnown = false;
  for await (const line of createInterface({ input: createReadStream(file, { start }), crlfDelay: Infinity })) {
    number++;
    if (line.trim() === "") continue;
    try {
      isKnown = take(session, fieldsOf(JSON.parse(line.trim()))) || isKnown;
    } catch {
      brokenLines.push(number);
    }
  }
  // Commands such as /model never reach the agent.
  session.turns = session.turns.filter(
    ({ prompt, response, files }) => response || files.length > 0 || !/^\/[\w:-]+(?:\s|$)/.test(prompt ?? ""),
  );
  return { session: isKnown ? { ...session, id: session.id || basename(file, ".jsonl") } : null, brokenLines };
}

/** False for an entry that is not in Claude Code's format. */
function take(session: Session, entry: Fields): boolean {
  if (entry.type === "summary") session.summary = textOf(entry.summary);
  const time = timeOf(entry.timestamp) ?? session.time;
  if ((entry.type !== "user" && entry.type !== "assistant") || !entry.message || !time) {
    return entry.type === "summary" || entry.type === "file-history-snapshot" || "sessionId" in entry;
  }
  // Skip sub-agents' prompts and meta messages.
  if (entry.isSidechain || entry.isMeta) return true;
  session.id = textOf(entry.sessionId) ?? session.id;
  session.cwd ??= textOf(entry.cwd);
  session.branch = textOf(entry.gitBranch) ?? session.branch;
  if (time > session.time) session.time = time;

  const { content } = fieldsOf(entry.message);
  const words = textOf(wordsOf(content).replace(additions, "").replace(command, "$1 $2").trim());
  const results = blocksOf(content).filter(({ type }) => type === "tool_result");
  if (entry.isCompactSummary) session.checkpoints.push({ time, title: "Compacted", overview: words });
  else if (entry.type === "user" && words && results.length === 0)
    session.turns.push({ time, prompt: words, files: [], refs: [] });
  else if (entry.type === "assistant" || results.length > 0) {
    const turn = latestTurn(session, time);
    if (entry.type === "assistant" && words) turn.response = [turn.response, words].filter(Boolean).join("\n\n");
    for (const { type, name, input } of blocksOf(content))
      if (type === "tool_use") turn.files.push(...filesOf(name, input));
    // Only lines in which a command reports a commit or a URL: a file that was read may link to anything.
    const announcements = results.flatMap(
      (result) => wordsOf(result.content).match(/^(?:\[\S+ .*|https:\S+)$/gm) ?? [],
    );
    turn.refs.push(...refsIn(announcements.join("\n")));
  }
  return true;
}

function latestTurn({ turns }: Session, time: string): Turn {
  if (turns.length === 0) turns.push({ time, files: [], refs: [] });
  return turns.at(-1) as Turn;
}

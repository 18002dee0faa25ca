import { existsSync, readdirSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { errorCodeOf, SetupError } from "../../base/errors.ts";
import { findWorkspace } from "../workspace.ts";
import { readTranscript } from "./claude-transcript.ts";
import { readCopilotStore } from "./copilot-store.ts";
import { withHistory } from "./database.ts";
import { saveSession } from "./save.ts";
import type { Session } from "./session.ts";

/** Where Claude Code, Copilot CLI and VS Code keep theirs. */
export function usualSources(): string[] {
  const { CLAUDE_CONFIG_DIR, XDG_CONFIG_HOME } = process.env;
  const settings =
    process.platform === "darwin"
      ? join(homedir(), "Library", "Application Support")
      : XDG_CONFIG_HOME || join(homedir(), ".config");
  return [
    join(CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects"),
    join(homedir(), ".copilot", "session-store.db"),
    join(settings, "Code", "User", "globalStorage", "github.copilot-chat", "session-store.db"),
  ];
}

function filesAt(source: string): string[] {
  if (!existsSync(source)) throw new SetupError(`${source} cannot be read: there is no such file.`);
  if (!statSync(source).isDirectory()) return [source];
  const names = readdirSync(source, { recursive: true, encoding: "utf8" }).sort();
  return names.filter((name) => /(?:\.jsonl|session-store\.db)$/.test(name)).map((name) => join(source, name));
}

async function firstBytes(file: string): Promise<string> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(15)).finally(() => handle.close());
  return buffer.toString("latin1");
}

/** Yields the readable sessions of a file before throwing for its errors. */
async function* sessionsIn(file: string): AsyncGenerator<Session> {
  const opening = await firstBytes(file);
  if (opening === "SQLite format 3") return yield* readCopilotStore(file);
  if (/^(?:\xFF\xFE|\xFE\xFF|\{\0"|\0\{)/.test(opening)) throw new SetupError("It is in UTF-16. Save it as UTF-8.");
  const { session, brokenLines } = await readTranscript(file);
  if (!session) throw new SetupError("It is neither a transcript of Claude Code nor Copilot's session-store.db.");
  if (session.turns.length > 0) yield session;
  if (brokenLines.length > 0) {
    const more = brokenLines.length > 1 ? `, nor ${brokenLines.length - 1} more` : "";
    throw new SetupError(`Line ${brokenLines[0]} is not JSON${more}. The rest was read.`);
  }
}

/** In the result, `added`, `known` and `expired` count turns. */
export function importHistory(sources: string[]) {
  const files = sources.flatMap(filesAt);
  if (files.length === 0) throw new SetupError("There is no transcript (.jsonl) or session-store.db in that folder.");
  const repositories = new Map<string, string | undefined>();
  async function repositoryAt(cwd: string | undefined) {
    if (cwd && !repositories.has(cwd)) repositories.set(cwd, (await findWorkspace(cwd))?.repository ?? undefined);
    return cwd && repositories.get(cwd);
  }
  return withHistory(async (db) => {
    const total = { sessions: 0, added: 0, known: 0, expired: 0 };
    const problems: { file: string; detail: string }[] = [];
    for (const file of files) {
      const sessions = sessionsIn(file);
      const noteProblem = (error: Error) => {
        const isOfSystem = /^E[A-Z]+$/.test(`${errorCodeOf(error)}`);
        problems.push({ file, detail: isOfSystem ? `It cannot be read: ${errorCodeOf(error)}.` : error.message });
        return { value: undefined };
      };
      // A read error skips only this file. A write error ends the import.
      for (let session: Session | undefined; ; ) {
        session = (await sessions.next().catch(noteProblem)).value;
        if (!session) break;
        const repository = session.repository ?? (await repositoryAt(session.cwd));
        const saved = saveSession(db, { ...session, repository });
        if (saved.added + saved.known > 0) total.sessions++;
        for (const count of ["added", "known", "expired"] as const) total[count] += saved[count];
      }
    }
    return { ...total, problems };
  });
}

import { existsSync } from "node:fs";
import { SetupError } from "../base/errors.ts";
import { deleteHistory, withHistory } from "../client/history/database.ts";
import { importHistory, usualSources } from "../client/history/import.ts";
import { queryHistory, requireHistory } from "../client/history/query.ts";
import { type Found, searchHistory } from "../client/history/search.ts";
import { historyDays, historyFile } from "../client/history/settings.ts";
import { changeSettings, readSettings } from "../client/settings.ts";
import { describeRows } from "../domain/history.ts";
import { type MemoryOptions, printNotice, printResult } from "./output.ts";

export async function turnOn({ days, ...options }: MemoryOptions & { days?: number }): Promise<void> {
  if (days && days < historyDays() && existsSync(historyFile()))
    printNotice(`Erasing what is older than ${days} days.`);
  changeSettings({ history: true, ...(days && { historyDays: days }) });
  await withHistory(() => undefined);
  await status(options);
  printNotice("Agents record through the hooks that `ibid init` writes. `ibid history import` adds earlier sessions.");
}

export async function turnOff(options: MemoryOptions): Promise<void> {
  changeSettings({ history: false });
  await status(options);
}

export async function status(options: MemoryOptions): Promise<void> {
  const { history, off } = readSettings();
  const counts: { sessions: number; turns: number } = existsSync(historyFile())
    ? await withHistory((db) =>
        db.prepare("SELECT count(*) AS sessions, (SELECT count(*) FROM turns) AS turns FROM sessions").get(),
      )
    : { sessions: 0, turns: 0 };
  const state = history ? (off ? "on, but nothing is recorded until `ibid on`" : "on") : "off";
  printResult(options, { on: history === true, days: historyDays(), file: historyFile(), ...counts }, [
    `History is ${state}. Turns are kept for ${historyDays()} days, on this machine only.`,
    `Sessions: ${counts.sessions}. Turns: ${counts.turns}. File: ${historyFile()}`,
  ]);
}

export async function importSessions(named: string[], options: MemoryOptions): Promise<void> {
  const sources = named.length > 0 ? named : usualSources().filter(existsSync);
  if (sources.length === 0)
    throw new SetupError(`Name a file or a folder. None of these exists:\n${usualSources().join("\n")}`);
  const result = await importHistory(sources);
  const { sessions, added, known, expired, problems } = result;
  printResult(options, result, [
    ...problems.map(({ file, detail }) => `${file}: ${detail}`),
    `Sessions: ${sessions}. Turns: ${added} added, ${known} known already, ${expired} older than ${historyDays()} days.`,
  ]);
  if (expired > 0) printNotice("To keep older ones, run `ibid history on --days N` and import again.");
  if (problems.length > 0) process.exitCode = 1;
}

export async function search(words: string[], options: MemoryOptions & { days?: number; limit: number }) {
  requireHistory();
  const { days, repo: repository, limit } = options;
  const found = await withHistory((db) =>
    searchHistory(db, { words: words.join(" "), days, repository, limit: limit + 1 }),
  );
  const results = found.slice(0, limit);
  printResult(options, { results, more: found.length > limit }, results.map(describe));
  if (found.length === 0) printNotice("Nothing matches.");
  if (found.length > limit) printNotice("There are older ones. Raise --limit.");
}

function describe({ time, repository, branch, agent, session, text }: Found): string {
  const heading = [`${time.slice(0, 16).replace("T", " ")} UTC`, repository, branch, agent, session].filter(Boolean);
  return `${heading.join("  ")}\n  ${text?.replace(/\s+/g, " ") ?? ""}`;
}

export async function sql(query: string, options: MemoryOptions): Promise<void> {
  const result = await queryHistory(query);
  const lines = result.rows.map((row) => JSON.stringify(row));
  printResult(options, result, lines);
  if (result.truncated || result.rows.length === 0) printNotice(describeRows({ ...result, rows: [] }));
}

export async function clear(): Promise<void> {
  changeSettings({ historyClearedAt: new Date().toISOString() });
  await deleteHistory();
  console.log("The history is erased. The agents' own transcripts are not Ibid's, and stay where they are.");
}

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { IbidError } from "../../base/errors.ts";
import { packagePath } from "../../base/package-path.ts";
import { HISTORY_LIMITS, type QueryResult } from "../../domain/history.ts";
import { withHistory } from "./database.ts";
import { historyFile } from "./settings.ts";

export function requireHistory(): void {
  if (existsSync(historyFile())) return;
  throw new IbidError("not_found", "There is no history yet. Its user can start one with `ibid history on`.");
}

/** Runs in a child process, since that is the only way to interrupt a running query. */
export function queryHistory(query: string): Promise<QueryResult> {
  requireHistory();
  // This connection outlives the child's read-only one, which could not remove the WAL files.
  return withHistory(
    () =>
      new Promise<QueryResult>((resolve, reject) => {
        const args = [packagePath("dist", "history-query.js"), historyFile()];
        const child = execFile(process.execPath, args, (error, stdout) => {
          if (!error) {
            const { refusal, ...result } = JSON.parse(stdout);
            return refusal ? reject(new IbidError("invalid_request", refusal)) : resolve(result);
          }
          const stopped = `The query was stopped at the limit of ${HISTORY_LIMITS.seconds} seconds, or of its memory. Narrow it.`;
          reject(error.signal ? new IbidError("too_large", stopped) : error);
        });
        child.stdin?.on("error", () => undefined).end(query);
      }),
  );
}

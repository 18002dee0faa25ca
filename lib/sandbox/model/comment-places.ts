import { z } from "zod";
import { type ChangedFile, changedFiles, diffRows, formatHunk } from "../git/diff.ts";
import { isAncestor, mergeBase, readFileAt, resolveCommit, splitLines } from "../git/read.ts";
import { HttpError } from "../http-error.ts";
import type { LineRange, Pull, Repository, ReviewComment } from "./state.ts";

export type Place = Pick<ReviewComment, "path" | "side" | "diffHunk" | "original" | "current">;

export const wantedPlace = z.object({
  path: z.string(),
  commit_id: z.string().optional(),
  side: z.enum(["LEFT", "RIGHT"]).default("RIGHT"),
  /** Absent for a comment on the whole file. */
  line: z.int().positive().nullish(),
  start_line: z.int().positive().nullish(),
});

const CONTEXT_LINES = 3;

export async function pullFiles(gitDir: string, pull: Pull, head = pull.head.sha): Promise<ChangedFile[]> {
  return changedFiles(gitDir, await mergeBase(gitDir, pull.base.sha, head), head);
}

/** GitHub takes only lines near a change; the sandbox takes any line of a changed file. */
export async function placeComment(gitDir: string, pull: Pull, wanted: z.output<typeof wantedPlace>): Promise<Place> {
  const { path, side, line } = wanted;
  const commitId = await resolveCommit(gitDir, wanted.commit_id ?? pull.head.sha);
  if (!commitId || !(await isAncestor(gitDir, commitId, pull.head.sha))) {
    throw new HttpError(422, "commit_id is not part of the pull request");
  }
  const file = (await pullFiles(gitDir, pull, commitId)).find((changed) => changed.path === path);
  if (!file) throw new HttpError(422, "path is not a file that the pull request changes");

  const placeAt = (lines: LineRange | null, diffHunk: string): Place => {
    return { path, side, diffHunk, original: { commitId, lines }, current: { commitId, lines } };
  };
  if (!line) return placeAt(null, "");

  const lines = { start: wanted.start_line ?? line, end: line };
  const rows = await diffRows(gitDir, file);
  const first = rows.findIndex((row) => row[side] === lines.start);
  const last = rows.findIndex((row) => row[side] === lines.end);
  if (first < 0 || last < 0) throw new HttpError(422, "line is not a line of that file");
  if (first > last) throw new HttpError(422, "start_line must precede line");
  return placeAt(lines, formatHunk(rows.slice(Math.max(0, first - CONTEXT_LINES), last + 1)));
}

async function linesAt(gitDir: string, commit: string, path: string): Promise<string[]> {
  return splitLines((await readFileAt(gitDir, commit, path))?.toString() ?? "");
}

/** After a push, a comment moves to the nearest copy of its lines, or is outdated if there is none. */
export async function followComments(gitDir: string, repository: Repository, pull: Pull): Promise<void> {
  for (const comment of repository.reviewComments) {
    const { commitId, lines } = comment.current;
    if (comment.pullNumber !== pull.number || comment.side === "LEFT" || !lines) continue;
    const commented = (await linesAt(gitDir, commitId, comment.path)).slice(lines.start - 1, lines.end);
    const now = await linesAt(gitDir, pull.head.sha, comment.path);
    const [start] = now
      .flatMap((_, index) => (commented.every((text, offset) => now[index + offset] === text) ? index + 1 : []))
      .sort((one, other) => Math.abs(one - lines.start) - Math.abs(other - lines.start));
    comment.current = start
      ? { commitId: pull.head.sha, lines: { start, end: start + commented.length - 1 } }
      : { commitId, lines: null };
  }
}

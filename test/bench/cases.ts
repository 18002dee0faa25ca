import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../lib/base/package-path.ts";

const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The cases, by the git directory that they are about. */
export function readCases(folder, file, pattern) {
  const groups = new Map();
  for (const item of parseLines(readFileSync(join(folder, file), "utf8"))) {
    const [owner, name] = item.repo.split("/");
    const gitDir = pattern.replaceAll("{owner}", owner).replaceAll("{name}", name);
    if (!existsSync(gitDir)) throw new Error(`${item.repo} is not at ${gitDir}. Clone it there, or correct --repos.`);
    groups.set(gitDir, [...(groups.get(gitDir) ?? []), item]);
  }
  return groups;
}

/** Runs the built `ibid track`, which is told the question only. */
export async function ibidTrack(gitDir, cases, watch?) {
  const child = spawn(process.execPath, [packagePath("dist", "ibid.cjs"), "track", "--git-dir", gitDir], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const chunks = [];
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  const fields = ["id", "fromCommit", "path", "startLine", "endLine", "toCommit"];
  child.stdin.end(cases.map((item) => JSON.stringify(item, fields)).join("\n"));
  const watching = watch && setInterval(() => watch(child.pid), 5);
  await once(child, "close");
  clearInterval(watching);
  return parseLines(Buffer.concat(chunks).toString());
}

export function git(gitDir, ...args) {
  return execFileSync("git", ["--git-dir", gitDir, "-c", "core.quotePath=false", ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 30,
    stdio: "pipe",
  });
}

/** The baseline: one `git diff` of the cited file, and the range mapped through its hunks. */
export function gitDiffTrack(gitDir, { fromCommit, toCommit, path, startLine, endLine }, newPath = path) {
  const diff = git(gitDir, "diff", "--no-ext-diff", "-M", "-U0", fromCommit, toCommit, "--", path, newPath);
  const hunks = [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map((match) => {
    const [from, removed, to, added] = match.slice(1).map((number) => Number(number ?? 1));
    return { from: removed ? from : from + 1, removed, to: added ? to : to + 1, added };
  });
  const map = (line, isEnd) => {
    const hunk = hunks.findLast(({ from }) => from <= line);
    if (!hunk) return line;
    if (line >= hunk.from + hunk.removed) return line - hunk.from - hunk.removed + hunk.to + hunk.added;
    return isEnd ? hunk.to + hunk.added - 1 : hunk.to;
  };
  const [start, end] = [map(startLine, false), map(endLine, true)];
  return end < start ? { status: "gone" } : { status: "found", path: newPath, startLine: start, endLine: end };
}

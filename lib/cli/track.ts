import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { setFlagsFromString } from "node:v8";
import { isFound, trackAnchor } from "../citations/track.ts";
import { createObjectCache, GitReader } from "../git/git-reader.ts";
import { answerLines, BadLine, type Fields, NoAnswer } from "./answer-lines.ts";
import { printNotice } from "./output.ts";

type Question = ReturnType<typeof toQuestion>;

const CACHE_BYTES = 96 * 1024 * 1024;

/** V8's defaults suit a long-lived process. These flags affect only speed. */
const SHORT_RUN_FLAGS = [
  // The young heap reaches its full size at once, so that what survives is copied less often.
  "--semi-space-growth-factor=16",
  // Less inlining makes the optimizer quicker, so hot loops are optimized while there is still work for them.
  "--max-inlined-bytecode-size-cumulative=200",
  "--no-turbo-loop-peeling",
  // The hot loops are small functions. Optimizing a large one takes longer than it saves, and holds those up.
  "--max-optimized-bytecode-size=600",
];

export async function track(options: { gitDir: string }): Promise<void> {
  const gitDir = existsSync(join(options.gitDir, ".git")) ? join(options.gitDir, ".git") : options.gitDir;
  const reader = new GitReader(gitDir, createObjectCache(CACHE_BYTES));
  await reader.open().catch(() => {
    printNotice(`--git-dir: ${options.gitDir} is not a git repository. Give its folder, or its .git folder.`);
    process.exit(1);
  });
  // Set these late: after a flag changes, Node can no longer use the code cache for its built-in modules.
  setFlagsFromString(SHORT_RUN_FLAGS.join(" "));
  const noAnswer = ({ message }: Error) => Promise.reject(new NoAnswer(message));
  await answerLines((fields) => answer(reader, toQuestion(fields)).catch(noAnswer), { status: "unknown" });
  reader.close();
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  // Without an explicit exit, Node would wait for git and the optimizer, and then free the heap.
  process.exit();
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

/** Validated by hand, because loading zod would take a large part of a run. */
function toQuestion(fields: Fields) {
  const text = (name: string) => {
    const value = fields[name];
    if (typeof value !== "string" || value === "") throw new BadLine(`"${name}" must be a string that is not empty.`);
    return value;
  };
  const lineAtLeast = (name: string, least: number) => {
    const value = fields[name] as number;
    if (!Number.isInteger(value) || value < least)
      throw new BadLine(`"${name}" must be a whole number, ${least} or more.`);
    return value;
  };
  const fromCommit = text("fromCommit");
  const path = posix.normalize(text("path"));
  const toCommit = text("toCommit");
  const startLine = lineAtLeast("startLine", 1);
  const endLine = "endLine" in fields ? lineAtLeast("endLine", startLine) : startLine;
  return { fromCommit, path, toCommit, startLine, endLine };
}

async function answer(reader: GitReader, { fromCommit, path, startLine, endLine, toCommit }: Question) {
  const [from, to] = await Promise.all([reader.resolveRevision(fromCommit), reader.resolveRevision(toCommit)]);
  if (!from || !to) throw new Error(`the repository has no commit ${from ? toCommit : fromCommit}.`);
  const entry = await reader.entry(from, path);
  if (entry?.kind !== "file") throw new Error(`there is no file ${path} at ${fromCommit}.`);
  const file = await reader.text(entry.id);
  if (typeof file === "string")
    throw new Error(`${path} is ${file === "binary" ? "binary" : "past the limit of 5 MB"}.`);
  if (startLine > file.lines.length) throw new Error(`${path} has only ${file.lines.length} lines at ${fromCommit}.`);

  const range = { start: startLine, end: Math.min(endLine, file.lines.length) };
  const anchor = { kind: "lines", path, commit: from, objectId: entry.id, range, excerpt: null } as const;
  const tracked = await trackAnchor(reader, anchor, to);
  if (!isFound(tracked)) return tracked;
  return { status: tracked.status, path: tracked.path, startLine: tracked.range?.start, endLine: tracked.range?.end };
}

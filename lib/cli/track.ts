import { once } from "node:events";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import { SetupError } from "../base/errors.ts";
import { isFound, trackAnchor } from "../citations/track.ts";
import { createObjectCache, GitReader } from "../git/git-reader.ts";
import { BadLine, parseObject } from "./input-line.ts";

interface Question {
  fromCommit: string;
  path: string;
  startLine: number;
  endLine: number;
  toCommit: string;
}

/** Enough to keep git busy while this process compares, and few enough to bound memory. */
const IN_FLIGHT = 512;
const CACHE_BYTES = 96 * 1024 * 1024;

/** V8's defaults suit a long-lived process. These flags affect only speed. */
const SHORT_RUN_FLAGS = [
  // The young heap reaches its full size at once, so that what survives is copied less often.
  "--semi-space-growth-factor=16",
  // Less inlining makes the optimizer quicker, so hot loops are optimized while there is still work for them.
  "--max-inlined-bytecode-size-cumulative=200",
];

export async function track(options: { gitDir: string }): Promise<void> {
  const gitDir = existsSync(join(options.gitDir, ".git")) ? join(options.gitDir, ".git") : options.gitDir;
  const reader = new GitReader(gitDir, createObjectCache(CACHE_BYTES));
  await reader.open().catch(() => {
    throw new SetupError(`--git-dir: ${options.gitDir} is not a git repository. Give its folder, or its .git folder.`);
  });
  // Exit on EPIPE, as when piped to `head`.
  process.stdout.on("error", () => process.exit());
  // Set these late: after a flag changes, Node can no longer use the code cache for its built-in modules.
  setFlagsFromString(SHORT_RUN_FLAGS.join(" "));
  const written: Promise<void>[] = [];
  let lineNumber = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    lineNumber++;
    if (line.trim() === "") continue;
    written.push(writeAfter(written.at(-1), answerLine(reader, line, lineNumber)));
    if (written.length >= IN_FLIGHT) await written.shift();
  }
  await written.at(-1);
  reader.close();
  flush();
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  // Without an explicit exit, Node would wait for git and the optimizer, and then free the heap.
  process.exit();
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

async function writeAfter(previous: Promise<void> | undefined, answer: Promise<object>): Promise<void> {
  await previous;
  const line = `${JSON.stringify(await answer)}\n`;
  // Buffers the answers of one event loop turn into one write.
  if (unwritten === "") setImmediate(flush);
  unwritten += line;
  if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
}

let unwritten = "";

function flush(): void {
  process.stdout.write(unwritten);
  unwritten = "";
}

async function answerLine(reader: GitReader, line: string, lineNumber: number): Promise<object> {
  let id: unknown = null;
  try {
    const fields = parseObject(line);
    id = fields.id ?? null;
    return { id, ...(await answer(reader, toQuestion(fields))) };
  } catch (error) {
    const { message } = error as Error;
    console.error(`Line ${lineNumber}: ${message}`);
    if (error instanceof BadLine) process.exitCode = 1;
    return { id, status: "unknown" };
  }
}

/** Validated by hand, because loading zod would take a large part of a run. */
function toQuestion(fields: Record<string, unknown>): Question {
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
  return {
    fromCommit,
    path,
    toCommit,
    startLine,
    endLine: "endLine" in fields ? lineAtLeast("endLine", startLine) : startLine,
  };
}

async function answer(
  reader: GitReader,
  { fromCommit, path, startLine, endLine, toCommit }: Question,
): Promise<object> {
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

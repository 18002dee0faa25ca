import { once } from "node:events";
import { triage } from "../learning/reviews/triage.ts";
import type { ReviewText } from "../learning/reviews/verdict.ts";
import { BadLine, parseObject } from "./input-line.ts";
import { splitLines } from "./json-lines.ts";

export async function triageLines(): Promise<void> {
  // Exit on EPIPE, as when piped to `head`.
  process.stdout.on("error", () => process.exit());
  let lineNumber = 0;
  for await (const line of splitLines(process.stdin)) {
    lineNumber++;
    if (line.trim() === "") continue;
    if (!process.stdout.write(`${JSON.stringify(answerLine(line, lineNumber))}\n`)) await once(process.stdout, "drain");
  }
}

function answerLine(line: string, lineNumber: number): object {
  let id: unknown = null;
  try {
    const fields = parseObject(line);
    id = fields.id ?? null;
    const { durable, score, rule } = triage(toComment(fields));
    return { id, durable, score, ...(durable && rule) };
  } catch (error) {
    if (!(error instanceof BadLine)) throw error;
    console.error(`Line ${lineNumber}: ${error.message}`);
    process.exitCode = 1;
    return { id, durable: false, score: 0 };
  }
}

function toComment(fields: Record<string, unknown>): ReviewText {
  const text = (name: string) => {
    const value = fields[name] ?? undefined;
    if (value !== undefined && typeof value !== "string") throw new BadLine(`"${name}" must be a string.`);
    return value;
  };
  const body = text("body");
  const isReply = fields.isReply ?? false;
  if (body === undefined) throw new BadLine('"body" must be a string.');
  if (typeof isReply !== "boolean") throw new BadLine('"isReply" must be true or false.');
  return { body, path: text("path"), diffHunk: text("diffHunk"), isReply };
}

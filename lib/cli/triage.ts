import { once } from "node:events";
import { triage } from "../learning/comments/triage.ts";
import type { ReviewText } from "../learning/comments/verdict.ts";
import { splitLines } from "./json-lines.ts";

/** A mistake in one line of input. The other lines are still answered. */
class BadComment extends Error {}

export async function triageLines(): Promise<void> {
  // Whoever reads the answers may stop early, as `head` does.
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
    if (!(error instanceof BadComment)) throw error;
    console.error(`Line ${lineNumber}: ${error.message}`);
    process.exitCode = 1;
    return { id, durable: false, score: 0 };
  }
}

function parseObject(line: string): Record<string, unknown> {
  try {
    const value = JSON.parse(line.trim());
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // Reported below, like JSON of another shape.
  }
  throw new BadComment("this is not a JSON object. Write one object a line.");
}

function toComment(fields: Record<string, unknown>): ReviewText {
  const text = (name: string) => {
    const value = fields[name] ?? undefined;
    if (value !== undefined && typeof value !== "string") throw new BadComment(`"${name}" must be a string.`);
    return value;
  };
  const [body, isReply] = [text("body"), fields.isReply ?? false];
  if (body === undefined) throw new BadComment('"body" must be a string.');
  if (typeof isReply !== "boolean") throw new BadComment('"isReply" must be true or false.');
  return { body, path: text("path"), diffHunk: text("diffHunk"), isReply };
}

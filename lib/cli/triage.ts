import { triage } from "../learning/reviews/triage.ts";
import type { ReviewText } from "../learning/reviews/verdict.ts";
import { answerLines, BadLine, type Fields } from "./answer-lines.ts";

export function triageLines(): Promise<void> {
  return answerLines(answer, { durable: false, score: 0 });
}

function answer(fields: Fields): object {
  const { durable, score, rule } = triage(toComment(fields));
  return { durable, score, ...(durable && rule) };
}

function toComment(fields: Fields): ReviewText {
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

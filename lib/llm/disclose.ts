import { SECRET_MASK } from "../domain/citation.ts";
import { redact } from "../domain/guard/redact.ts";
import { isSensitiveFile } from "../domain/guard/sensitive-files.ts";
import type { Question } from "../domain/judgement.ts";
import { limits } from "../domain/limits.ts";

const COMMENT_CHARACTERS = 4000;
const LINES = 60;
const LINES_AROUND = 15;
const LINE_CHARACTERS = 200;
const NEIGHBOURS = 8;

/** A base64 line of a private key whose header is outside the excerpt, and which the guard would therefore miss. */
const keyLine = /^\W{0,40}[A-Za-z0-9+/]{60,}(?:\W|\\n){0,10}$/;
const fencedBlock = /(`{3,}|~{3,})[\s\S]*?(?:\1|$)/g;

/** Everything that the model is shown. Its answer may refer to nothing else. */
export type Disclosure = ReturnType<typeof disclose>;

/** Masks and truncates a question to what may be sent to the provider. */
export function disclose({ comment, code, neighbours }: Question, sensitiveGlobs: string[]) {
  const isSensitive = (path: string) => isSensitiveFile(path, sensitiveGlobs);
  const isOnSensitiveFile = code !== undefined && isSensitiveFile(code.path, sensitiveGlobs, "file");
  return {
    // A suggested change in a code fence quotes the file's lines.
    comment: prepare(isOnSensitiveFile ? comment.replace(fencedBlock, SECRET_MASK) : comment, COMMENT_CHARACTERS),
    code: code && !isOnSensitiveFile ? discloseCode(code) : undefined,
    /** The model refers to these by their 1-based position. */
    neighbours: neighbours
      .filter(({ citedPaths }) => !citedPaths.some(isSensitive))
      .slice(0, NEIGHBOURS)
      .map(({ id, text }) => ({ id, text: prepare(text, limits.textCharacters) })),
  };
}

const clip = (text: string, length: number) => text.slice(0, length).toWellFormed();

/** Masks before truncating, since half of a secret would not be recognized. */
const prepare = (text: string, length: number) => clip(redact(text), length);

function discloseCode({ path, firstLine, lines, commented }: NonNullable<Question["code"]>): Question["code"] {
  // GitHub shows a comment under its last line, so keep the end of a long range.
  const last = Math.min(firstLine + lines.length - 1, commented.end + LINES_AROUND);
  const first = Math.max(firstLine, commented.start - LINES_AROUND, last - LINES + 1);
  if (first > last) return undefined;
  return {
    path: prepare(path, limits.pathCharacters),
    firstLine: first,
    lines: redact(lines.join("\n"))
      .split("\n")
      .slice(first - firstLine, last - firstLine + 1)
      .map((line) => (keyLine.test(line) ? SECRET_MASK : clip(line, LINE_CHARACTERS))),
    commented: { start: Math.max(first, commented.start), end: Math.min(last, commented.end) },
  };
}

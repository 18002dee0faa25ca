import { posix } from "node:path";
import type { Work } from "../../base/work.ts";
import { hasCodeCase, hasPathShape, holdsName, namesIn } from "../../citations/names.ts";
import type { Rule } from "../../formats/rules/read-rules.ts";
import { folderOf } from "../sources.ts";
import type { InstructionFile } from "./instruction-files.ts";
import { affirmedIn, rejectsWhatFollows } from "./rejections.ts";

// Reads the names out of a rule. Whether each exists, or ever did, is for rule-claims.ts to find out.

export type Mention = { name: string; line: number } & (
  | { kind: "path" | "word" }
  /** `file` is the link's target from the top of the repository, or the name of the file that defines the task. */
  | { kind: "link" | "task"; file: string }
);

const MAX_MENTIONS = 100;
const MAX_LINE_LENGTH = 5000;
const MAX_PARAGRAPH_LINES = 20;

const fence = /^[ \t>]{0,40}(?:[-*+] |\d{1,9}\. )?(`{3,20}|~{3,20})[ \t]{0,9}([\w+-]{0,30})[^`]{0,200}$/;
const shell = /^(?:|sh|bash|zsh|fish|shell|console|shell-?session|terminal|powershell|pwsh|cmd|bat|text|txt)$/i;
const codeSpan = /`([^`\n]{1,200})`/g;
const link = /\]\(<?([^\s()<>#?]{1,300})[^()\n]{0,300}\)/g;
const itemStart = /^[ \t>]{0,40}(?:[-*+]\s|\d{1,9}[.)]\s|\|)/;

function namesInCode(code: string, line: number): Mention[] {
  const { names, tasks } = namesIn(`\`${code.replace(/(?<=\.\w{1,12})(?::|#L)\d[\dL,:-]{0,20}/g, "")}\``);
  const paths = names.filter((name) => hasPathShape(name) && !name.includes("://"));
  // A trailing underscore is what remains of a pattern such as `APP_*`.
  const isWord = (name: string) => /^\w{2,100}[^\W_]$/.test(name) && hasCodeCase(name);
  const isInPath = (name: string) => paths.some((path) => path.includes("/") && path.includes(name));
  return [
    ...tasks.map(({ name, file }) => ({ kind: "task" as const, name, line, file })),
    ...paths.map((name) => ({ kind: "path" as const, name, line })),
    ...names.filter((name) => isWord(name) && !isInPath(name)).map((name) => ({ kind: "word" as const, name, line })),
  ];
}

function linksIn(text: string, line: number, from: string): Mention[] {
  return [...text.replace(codeSpan, "x").matchAll(link)].flatMap(([, target = ""]) => {
    // Cursor writes `mdc:` before a path from the top.
    const name = target.replace(/^mdc:/, "");
    const folder = name !== target || name.startsWith("/") ? "." : folderOf(from);
    const file = posix.join(folder, name.replaceAll("%20", " ")).replace(/\/$/, "");
    return name.includes(":") || file.startsWith("..") ? [] : { kind: "link", name, line, file };
  });
}

/** A paragraph, list item, table row or fenced block. `start` counts from the rule's first line. */
type Part = { start: number; lines: string[]; language?: string };

function* partsOf(lines: readonly string[]): Work<Part[]> {
  const parts: Part[] = [];
  let part: Part | undefined;
  let opener: string | undefined;
  for (const [index, whole] of lines.entries()) {
    yield;
    const text = whole.length > MAX_LINE_LENGTH ? "" : whole;
    const [, mark, language = ""] = fence.exec(text) ?? [];
    if (opener && mark?.startsWith(opener) && !language) part = opener = undefined;
    else if (opener) part?.lines.push(text);
    else if (!text.trim()) part = undefined;
    else if (part && !mark && !itemStart.test(text) && part.lines.length < MAX_PARAGRAPH_LINES) part.lines.push(text);
    else {
      opener = mark;
      part = mark ? { start: index + 1, lines: [], language } : { start: index, lines: [text] };
      parts.push(part);
    }
  }
  return parts;
}

/** A comment such as "# Wrong" covers its own line, or the commands below it. */
function* namesInCommands({ start, lines }: Part): Work<Mention[]> {
  const mentions: Mention[] = [];
  let isUnderRejection = false;
  for (const [index, text] of lines.entries()) {
    yield;
    const [command = "", comment] = text.split(/(?<!\S)#/, 2).map((each) => each.trim());
    const isRejected = comment !== undefined && rejectsWhatFollows(comment);
    if (!command) isUnderRejection = isRejected;
    else if (!isRejected && !isUnderRejection)
      mentions.push(...namesInCode(command.replace(/[`"']/g, " ").slice(0, 200), start + index));
  }
  // The other words of a command are mostly its arguments, and variables of the shell.
  return mentions.filter(({ kind }) => kind !== "word");
}

function* namesInProse({ start, lines }: Part, from: string): Work<Mention[]> {
  const mentions: Mention[] = [];
  for (const [index, text] of lines.entries()) {
    mentions.push(...linksIn(text, start + index, from));
    for (const [, code = ""] of text.matchAll(codeSpan)) {
      yield;
      mentions.push(...namesInCode(code, start + index));
    }
  }
  const affirmed = mentions.length > 0 ? affirmedIn(lines.join(" ")) : "";
  return mentions.slice(0, MAX_MENTIONS).filter(({ name }) => holdsName(affirmed, name));
}

/** The names in a rule's links, code spans and fenced commands, without those that it bans or says are gone. */
export function* mentionsOf({ lines, path, title }: InstructionFile, { range, trail, header }: Rule): Work<Mention[]> {
  if (trail.some((part) => part !== title && rejectsWhatFollows(part.slice(-MAX_LINE_LENGTH)))) return [];
  const cellsOf = (row = "") => row.slice(0, MAX_LINE_LENGTH).split("|");
  const isRejectedColumn = header ? cellsOf(lines[header.start - 1]).map(rejectsWhatFollows) : [];
  const own = lines.slice(range.start - 1, range.end);
  const kept = header
    ? own.map((row) =>
        cellsOf(row)
          .filter((_, column) => !isRejectedColumn[column])
          .join(". "),
      )
    : own;

  const mentions: Mention[] = [];
  /** The indentation of a lead-in that rejects the code after it and the items below it. */
  let rejecting: number | undefined;
  for (const part of yield* partsOf(kept)) {
    if (mentions.length >= MAX_MENTIONS) break;
    if (part.language !== undefined) {
      if (rejecting === undefined && shell.test(part.language))
        mentions.push(...(yield* namesInCommands(part)).slice(0, MAX_MENTIONS));
      continue;
    }
    const text = part.lines.join(" ");
    const indent = text.search(/\S/) + Number(itemStart.test(text));
    if (rejecting !== undefined && indent > rejecting) continue;
    rejecting = /:\W{0,4}$/.test(text) && rejectsWhatFollows(text) ? indent : undefined;
    mentions.push(...(yield* namesInProse(part, path)));
  }
  return mentions;
}

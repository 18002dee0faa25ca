import { posix } from "node:path";
import type { Work } from "../../base/work.ts";
import { hasCodeCase, hasPathShape, holdsName, namesIn, splitBans } from "../../citations/names.ts";
import type { Rule } from "../../formats/rules/read-rules.ts";
import { folderOf } from "../sources.ts";
import type { InstructionFile } from "./instruction-files.ts";

// Reads the names out of a rule. Whether each exists, or ever did, is for rule-claims.ts to find out.

export type Mention = { name: string; line: number } & (
  | { kind: "path" | "word" }
  /** `file` is the link's target from the top of the repository, or the name of the file that defines the task. */
  | { kind: "link" | "task"; file: string }
);

const MAX_MENTIONS = 100;
const MAX_LINE_LENGTH = 5000;

const fence = /^[ \t>]{0,40}(?:[-*+] |\d{1,9}\. )?(`{3,20}|~{3,20})[ \t]{0,9}([\w+-]{0,30})[^`]{0,200}$/;
const shell = /^(?:|sh|bash|zsh|fish|shell|console|shell-?session|terminal|powershell|pwsh|cmd|bat|text|txt)$/i;
const codeSpan = /`([^`\n]{1,200})`/g;
const link = /\]\(<?([^\s()<>#?]{1,300})[^()\n]{0,300}\)/g;
const sentenceEnd = /(?<=[.!?])\s|\n(?=[ \t]{0,40}(?:[-*+|]|\d{1,9}[.)])\s|\n)/;

/** Says that something is of the past. */
const past =
  /\b(?:(?:was|were|been|is|are|got|now) (?:\w{1,20} )?(?:removed|deleted|renamed|moved|replaced|dropped|retired|gone|merged into)|no longer|any ?more|formerly|previously|used to be|there (?:is|are) no|(?:does|do)(?: not|n't) exist|deprecated|obsolete|superseded|(?:renamed|moved|migrated) from)\b|(?:^|\(|\bthe )(?:removed|deleted|old|former)\b|\(was /i;
/** A heading or lead-in whose whole point is that what follows is wrong or gone. */
const rejects =
  /^(?:don'?ts?|bad|wrong|incorrect|forbidden|prohibited|banned|anti-?patterns?|removed|deprecated|obsolete)\b|^[❌🚫⛔]|\b(?:to avoid|not to (?:do|use))\b/iu;

const plain = (text: string) => text.replace(/\*\*|^[\s#>*+-]{1,40}(?=[^-])|^\d{1,9}[.)] /g, "").replaceAll("’", "'");
const withoutCode = (text: string) => text.replace(codeSpan, "x").replace(link, "]");

/** Whether all that stands under a heading or lead-in is banned or gone: "Never use:", "Removed commands". */
function disowns(leadIn: string): boolean {
  const last = plain(leadIn.split(sentenceEnd).at(-1) ?? "").replace(/[:\s]{1,9}$/, "");
  const isOpenBan = splitBans(`${last} ⋯`).banned.includes("⋯") && !splitBans(last).banned.includes("`");
  return (
    isOpenBan ||
    (splitBans(last).banned.trim() !== "" && /(?:are|is) [\w ]{1,12}$/.test(last)) ||
    rejects.test(last) ||
    past.test(withoutCode(last))
  );
}

/** The parts of the prose that speak of what is there, and is to be used. */
function affirmedIn(prose: string): string {
  const sentences = prose.split(sentenceEnd).map((sentence) => plain(sentence.replace(/\s+/g, " ")));
  return sentences
    .filter((sentence) => !past.test(withoutCode(sentence)) && !rejects.test(sentence))
    .map((sentence) => splitBans(sentence).affirmed)
    .join("\n");
}

function namesInCode(code: string, line: number, isCommand: boolean): Mention[] {
  const { names, tasks } = namesIn(`\`${code.replace(/(?<=\.\w{1,12})(?::|#L)\d[\dL,:-]{0,20}/g, "")}\``);
  const paths = names.filter((name) => hasPathShape(name) && !name.includes("://"));
  const isWord = (name: string) => /^\w+$/.test(name) && hasCodeCase(name);
  // What follows a file's name is an extension, whereas in `Order.total` both parts are identifiers.
  const words = isCommand
    ? []
    : names.filter((name) => isWord(name) && !paths.some((path) => path.includes("/") && path.includes(name)));
  return [
    ...tasks.map(({ name, file }) => ({ kind: "task" as const, name, line, file })),
    ...paths.map((name) => ({ kind: "path" as const, name, line })),
    ...words.map((name) => ({ kind: "word" as const, name, line })),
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

/** The names in a rule's links, code spans and fenced commands, without those that it bans or says are gone. */
export function* mentionsOf({ lines, path, title }: InstructionFile, { range, trail }: Rule): Work<Mention[]> {
  if (trail.some((part) => part !== title && disowns(part.slice(-MAX_LINE_LENGTH)))) return [];
  const inProse: Mention[] = [];
  const inCommands: Mention[] = [];
  const prose: string[] = [];
  let open: { mark: string; counts: boolean } | undefined;
  let isCommentedOff = false;
  /** The indentation of a list item that disowns the items below it. */
  let disownedBelow = Number.POSITIVE_INFINITY;
  for (const [line, text] of lines.slice(range.start - 1, range.end).entries()) {
    yield;
    if (text.length > MAX_LINE_LENGTH || inProse.length + inCommands.length > MAX_MENTIONS) continue;
    const [, mark, language = ""] = fence.exec(text) ?? [];
    if (open && mark?.startsWith(open.mark) && !language) open = undefined;
    else if (open) {
      const [command = "", comment] = text.split(/(?<!\S)#/, 2);
      const isOff = comment !== undefined && disowns(comment.trim());
      if (!command.trim()) isCommentedOff = isOff;
      else if (open.counts && !isOff && !isCommentedOff)
        inCommands.push(...namesInCode(command.replace(/[`"']/g, " ").trim().slice(0, 200), line, true));
    } else if (mark) {
      open = { mark, counts: shell.test(language) && !disowns(prose.findLast((each) => each.trim()) ?? "") };
      isCommentedOff = false;
    } else if (!text.trim()) prose.push("");
    else if (text.search(/\S/) <= disownedBelow) {
      disownedBelow = /:\W{0,4}$/.test(text) && disowns(text) ? text.search(/\S/) : Number.POSITIVE_INFINITY;
      prose.push(text);
      inProse.push(...linksIn(text, line, path));
      for (const [, code = ""] of text.matchAll(codeSpan)) inProse.push(...namesInCode(code, line, false));
    }
  }
  const affirmed = inProse.length > 0 ? affirmedIn(prose.join("\n")) : "";
  const all = [...inProse.filter(({ name }) => holdsName(affirmed, name)), ...inCommands];
  return all.sort((a, b) => a.line - b.line).slice(0, MAX_MENTIONS);
}

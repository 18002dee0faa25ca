import { type ProseLine, proseLinesOf } from "../text/markdown.ts";

export type Confirmation = { verb: "confirm"; id: string; revision?: string };

export type CommentCommand =
  | { verb: "remember"; text: string; forMe: boolean }
  | { verb: "forget"; id: string }
  | Confirmation
  | { verb: "list" | "help" };

const isCommand = ({ text, isTopLevel }: ProseLine) => isTopLevel && /^ {0,3}\/ibid(?:\s|$)/i.test(text);

/** Each `/ibid` line of a comment. Text in a quote, a list, code, a table or HTML is no command. */
export function parseCommentCommands(body: string): CommentCommand[] {
  const lines = proseLinesOf(body);
  const starts = lines.flatMap((line, index) => (isCommand(line) ? index : []));
  return starts.map((start, index) => commandOf(lines.slice(start, starts[index + 1])));
}

export function parseCommentCommand(body: string): CommentCommand | undefined {
  return parseCommentCommands(body)[0];
}

/** Without repeats. */
export function confirmationsIn(commands: CommentCommand[]): Confirmation[] {
  const lines = commands.filter((command) => command.verb === "confirm");
  return [...new Map(lines.map((line) => [`${line.id} ${line.revision}`, line])).values()];
}

function commandOf(lines: ProseLine[]): CommentCommand {
  // The text runs to the end of its paragraph, and on into the next if it ends in a colon.
  const end = lines.findIndex(({ text }, at) => text.trim() === "" && !lines[at - 1]?.text.trimEnd().endsWith(":"));
  const paragraph = lines.slice(0, end < 0 ? undefined : end).map(({ text }) => text.trim());
  const [, word = "", rest = ""] = /^\/ibid\s*([a-z]*):?\s*(.*)$/is.exec(paragraph.filter(Boolean).join(" ")) ?? [];
  const verb = word.toLowerCase();
  if (verb === "remember") {
    const text = rest.replace(/^for me\b[:,]?\s*/i, "");
    return { verb, text, forMe: text !== rest };
  }
  const revision = verb === "confirm" && /\s([\da-f]{12})\b/.exec(rest)?.[1];
  if (revision) return { verb: "confirm", id: idIn(rest), revision };
  if (verb === "forget" || verb === "confirm") return { verb, id: idIn(rest) };
  return { verb: verb === "list" ? "list" : "help" };
}

/** A fact's id, alone or at the end of a link to its page. */
function idIn(text: string): string {
  const word = text.split(/\s/).find((candidate) => /[\w-]/.test(candidate)) ?? "";
  return (/^.*\/facts\/([\w-]+)/.exec(word) ?? /([\w-]+)/.exec(word))?.[1] ?? "";
}

/** A comment's prose, in one line. */
export function spokenText(body: string): string {
  const lines = proseLinesOf(body).map(({ text }) => text);
  return lines.join(" ").replace(/\s+/g, " ").trim();
}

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
  return starts.flatMap((start, index) => commandsOf(lines.slice(start, starts[index + 1])));
}

export function parseCommentCommand(body: string): CommentCommand | undefined {
  return parseCommentCommands(body)[0];
}

/** Without repeats. */
export function confirmationsIn(commands: CommentCommand[]): Confirmation[] {
  const lines = commands.filter((command) => command.verb === "confirm");
  return [...new Map(lines.map((line) => [`${line.id} ${line.revision}`, line])).values()];
}

function commandsOf(lines: ProseLine[]): CommentCommand | Confirmation[] {
  // The text runs to the end of its paragraph, and on into the next if it ends in a colon.
  const end = lines.findIndex(({ text }, at) => text.trim() === "" && !lines[at - 1]?.text.trimEnd().endsWith(":"));
  const paragraph = lines.slice(0, end < 0 ? undefined : end).map(({ text }) => text.trim());
  const [, word = "", rest = ""] = /^\/ibid\s*([a-z]*):?\s*(.*)$/is.exec(paragraph.filter(Boolean).join(" ")) ?? [];
  const verb = word.toLowerCase();
  if (verb === "remember") {
    const text = rest.replace(/^for me\b[:,]?\s*/i, "");
    return { verb, text, forMe: text !== rest };
  }
  if (verb === "confirm") return confirmationsOf(rest);
  if (verb === "forget") return { verb, id: idIn(rest) };
  return { verb: verb === "list" ? "list" : "help" };
}

/** Further ids count while they follow directly, so that one in a remark confirms nothing. */
function confirmationsOf(text: string): Confirmation[] {
  const words = text.split(/\s+/).filter((word) => /[\w-]/.test(word) && !/^(?:\/ibid|confirm:?)$/i.test(word));
  let last: Confirmation = { verb: "confirm", id: idIn(words[0] ?? "") };
  const found = [last];
  let isInRemark = false;
  for (const word of words.slice(1)) {
    if (/^[\da-f]{12}\b/.test(word)) last.revision ??= word.slice(0, 12);
    else if (isInRemark || !/^[\da-f]{8}(?:-[\da-f-]{27})?$/.test(idIn(word))) isInRemark = true;
    else {
      last = { verb: "confirm", id: idIn(word) };
      found.push(last);
    }
  }
  return found;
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

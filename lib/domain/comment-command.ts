export type CommentCommand =
  | { verb: "remember"; text: string; forMe: boolean }
  | { verb: "forget"; id: string }
  | { verb: "confirm"; id: string; revision?: string }
  | { verb: "list" | "help" };

const isCommand = (line: string) => /^ {0,3}\/ibid(?:\s|$)/i.test(line);

export function countCommands(body: string): number {
  return spokenLines(body).filter(isCommand).length;
}

/** The first `/ibid` line of a comment. Quoted, fenced, indented and commented-out text is no command. */
export function parseCommentCommand(body: string): CommentCommand | undefined {
  const lines = spokenLines(body);
  const index = lines.findIndex(isCommand);
  if (index < 0) return undefined;
  // The text runs to the end of its paragraph, and on into the next if it ends in a colon.
  const leadsOn = (at: number) => lines[at - 1]?.trimEnd().endsWith(":");
  const end = lines.findIndex((line, at) => at > index && (isCommand(line) || (line.trim() === "" && !leadsOn(at))));
  const paragraph = lines.slice(index, end < 0 ? undefined : end).map((line) => line.trim());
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

/** What a comment itself says, in one line. */
export function spokenText(body: string): string {
  return spokenLines(body).join(" ").replace(/\s+/g, " ").trim();
}

/** The comment's lines, with those that only show or hide text made blank. */
function spokenLines(body: string): string[] {
  let closes: ((line: string) => boolean) | undefined;
  return body.split(/\r\n?|\n/).map((line) => {
    if (closes) {
      if (closes(line)) closes = undefined;
      return "";
    }
    const fence = /^\s*(?:[-*+] |\d+\. )?(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    const tag = /^\s*<(pre|code|blockquote)\b/i.exec(line)?.[1];
    const endsTag = (text: string) => text.toLowerCase().includes(`</${tag?.toLowerCase()}>`);
    const hiddenFrom = line.lastIndexOf("<!--");
    if (fence) closes = (later) => /^(?:`+|~+)$/.test(later.trim()) && later.trim().startsWith(fence);
    else if (tag && !endsTag(line)) closes = endsTag;
    else if (hiddenFrom >= 0 && !line.includes("-->", hiddenFrom) && !line.includes("`<!--"))
      closes = (later) => later.includes("-->");
    if (fence || tag || /^\s*>/.test(line)) return "";
    // What the rendered comment does not show must not be taught.
    return line.replace(/(`[^`]*`)|<!--.*?(?:-->|$)/gs, "$1");
  });
}

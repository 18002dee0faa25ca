import { readBlocks } from "../../text/markdown-blocks.ts";
import { formatNames, malformed } from "../record.ts";
import { readFrontMatter } from "./front-matter.ts";

/** Any text is valid Markdown, so a rule file must show itself by a majority of bullets and lines of words. */
export function requireProse(sample: string): void {
  const { start, end } = readFrontMatter(sample).range;
  const lines = sample.split("\n");
  if (lines.slice(start - 1, end).some((line) => /^(?:globs|applyTo|alwaysApply)\s*:/i.test(line))) return;
  const otherLines: number[] = [];
  let proseLines = 0;
  for (const { kind, range, text, level } of readBlocks(lines.fill("", start - 1, end)).blocks) {
    // One `#` may be a comment in code.
    if (level > 1 || kind === "row" || (kind === "code" && text.startsWith("```"))) proseLines++;
    if (kind !== "item" && kind !== "paragraph") continue;
    // An item's fenced code and nested lists are no sign of another format.
    const own = text
      .split(/^[ \t]*(?:```|~~~|[-*+] |$)/m, 1)
      .join("")
      .trimEnd()
      .split("\n");
    for (const [index, line] of own.entries()) {
      if (kind === "item" ? index === 0 || isProse(line.trim()) : isProse(line.replace(/^\d{1,9}\. /, "")))
        proseLines++;
      else if (/[\p{L}\p{N}{}]/u.test(line)) otherLines.push(range.start + index);
    }
  }
  if (otherLines.length === 0 || proseLines > otherLines.length) return;
  const cause = `It is not JSON, it has no Learning column, and line ${otherLines[0]} is not Markdown prose.`;
  throw malformed(`The file is in no known format. ${cause} Known formats: ${Object.values(formatNames).join(", ")}.`);
}

/** Outside code spans and links, prose is unindented, starts with a word that is no YAML key, and has no code syntax. */
function isProse(line: string): boolean {
  const words = line.replace(/`[^`]+`|\]\([^()]*\)/g, "Code").trimEnd();
  const startsWithWord = /^(?!\s\s)[^\p{L}\p{N}/]{0,5}\p{L}/u.test(words) && !/^[a-z_][\w.-]*:/.test(words);
  return startsWithWord && !/[={}$<\t]|\w@|[a-z][(,;|][\w"')]|\d\d:\d\d:\d\d/i.test(words);
}

import { readFrontMatter } from "./front-matter.ts";
import { blocksOf } from "./markdown-blocks.ts";
import { formatNames, malformed } from "./record.ts";

/** Any text is valid Markdown, so a rule file must show itself by a majority of bullets and lines of words. */
export function requireProse(sample: string): void {
  const { length } = readFrontMatter(sample);
  if (/^(?:globs|applyTo|alwaysApply)\s*:/im.test(sample.slice(0, length))) return;
  const lines = sample.split("\n");
  const otherLines: number[] = [];
  let proseLines = 0;
  let isAfterProse = false;
  for (const block of blocksOf(sample, length)) {
    if (!block) continue;
    const isBullet = block.kind === "bullet";
    if (block.indent < 4) isAfterProse = block.kind !== "paragraph" || isProse(block.text);
    const isIndentedExample = block.indent >= 4 && isAfterProse;
    if (!isBullet && (block.kind !== "paragraph" || isIndentedExample)) continue;
    for (let line = block.line; line <= block.lastLine; line++) {
      const text = lines[line - 1] ?? "";
      if (isBullet ? line === block.line || isProse(text.trim()) : isProse(text)) proseLines++;
      else otherLines.push(line);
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

import type { Block } from "./markdown-blocks.ts";

const adornment = /^([=\-~^"'`#*+.:_])\1{2,}$/;
const bulletMarker = /^(?:[-*+•]|(?:\d{1,3}|#)[.)])\s+/;
const codeDirective = /^\.\. (?:code-block|code|sourcecode)::/;
const admonition = /^\.\. (?:note|warning|important|tip|hint|caution|attention)::\s*/;

const indentOf = (line: string) => line.length - line.trimStart().length;

/** The blocks of reStructuredText, as `blocksOf` gives those of Markdown: one step for every line. */
export function* restructuredBlocksOf(lines: readonly string[]): Generator<Block | null> {
  /** A heading's level is the order in which its adornment first appeared. */
  const styles: string[] = [];
  let block = null as Block | null;
  /** Lines that are indented further than this belong to the open code or comment. */
  let literalUnder: number | undefined;
  for (const [index, written] of lines.entries()) {
    const content = written.trim();
    const indent = indentOf(written);
    const line = index + 1;
    const previous: Block | null = block;
    const start = (kind: Block["kind"], text: string): Block => ({ kind, line, lastLine: line, indent, text });
    const isProse: boolean = previous?.kind === "paragraph" || previous?.kind === "bullet";
    if (content !== "" && indent <= (literalUnder ?? -1)) literalUnder = undefined;

    if (content === "") {
      if (previous && isProse && previous.text.endsWith("::")) {
        previous.text = previous.text.replace(/ ?::$/, ":");
        literalUnder = indentOf(lines[previous.lastLine - 1] ?? "");
      }
      if (isProse || literalUnder === undefined) block = null;
    } else if (literalUnder !== undefined) {
      const isOption = !previous && /^:[\w-]+:/.test(content);
      if (!isOption) block = previous ?? start("code", "");
      if (block?.kind === "code") block.text += block.text ? `\n${content}` : content;
    } else if (adornment.test(content)) {
      if (previous && isProse && previous.line === index) {
        const style = content.charAt(0) + (lines[index - 2]?.trim() === content ? "over" : "");
        if (!styles.includes(style)) styles.push(style);
        Object.assign(previous, { kind: "heading", level: Math.min(6, styles.indexOf(style) + 1) });
      } else block = null;
    } else if (codeDirective.test(content)) {
      block = null;
      literalUnder = indent;
    } else if (admonition.test(content)) block = start("paragraph", content.replace(admonition, ""));
    else if (/^\.\.(?: |$)/.test(content)) {
      block = start("comment", content);
      literalUnder = indent;
    } else if (bulletMarker.test(content)) block = start("bullet", content.replace(bulletMarker, ""));
    else if (previous && isProse) previous.text += ` ${content}`;
    else block = start("paragraph", content);
    if (block && content !== "") block.lastLine = line;
    yield block === previous ? null : previous;
  }
  yield block;
}

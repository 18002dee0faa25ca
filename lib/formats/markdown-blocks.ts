export interface Block {
  kind: "heading" | "bullet" | "paragraph" | "code" | "comment";
  line: number;
  lastLine: number;
  indent: number;
  /** Set for a heading only. */
  level?: number;
  /** Without its marker. A bullet's or a paragraph's lines are joined by spaces. */
  text: string;
}

/** Far past what any memory may hold, so that a cut block is still refused. */
const MAX_BLOCK_CHARACTERS = 50_000;

/** A line that is only bold text is a heading below all others. */
export const BOLD_LEVEL = 7;
const boldLine = /^([^\p{L}\p{N}*_+•-]{0,4})(\*{2,3}|_{2,3})(?=\S)([^*]{1,200}?)\2([^\p{L}\p{N}*_]{0,4})$/u;

const bulletMarker = /^(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)/;
/** Horizontal rules, table rows, lone tags, images and badges, link definitions, and `@file` imports. */
const holdsNoRule = /^(?:([-*_])(?:\s*\1){2,}$|\||<\/?\w[^>]*>$|\[?!\[.*\)$|\[[^\]]+\]:\s+\S+$|@\S+$)/;

/**
 * Not CommonMark: rule files also use `•` bullets, bold lines as headings, and Markdown inside tags such as `<rules>`,
 * all of which markdown-it would lose. Yields once a line, with null until a block is complete, so that the caller can
 * pause.
 */
export function* blocksOf(text: string, from: number): Generator<Block | null> {
  let block = null as Block | null;
  /** What ends the code or the comment that is open. */
  let closer = "";
  let at = from;
  for (let line = text.slice(0, from).split("\n").length; at < text.length; line++) {
    const end = text.indexOf("\n", at) + 1 || text.length;
    const written = text.slice(at, Math.min(end, at + MAX_BLOCK_CHARACTERS)).trimEnd();
    const content = written.trimStart().replace(/^(?:> ?){1,9}/, "");
    const indent = written.slice(0, written.length - written.trimStart().length).replaceAll("\t", "    ").length;
    const previous: Block | null = block;
    const start = (kind: Block["kind"], words: string): Block => ({ kind, line, lastLine: line, indent, text: words });
    const fence = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(content)?.[0];
    const isOpen: boolean = previous?.kind === "bullet" || previous?.kind === "paragraph";
    // A wrapped line may happen to be bold or to end in a colon.
    const isWrapped: boolean = isOpen && (indent > (previous?.indent ?? 0) || /^[*_]*\p{Ll}/u.test(content));
    const bold: string | undefined = isWrapped ? undefined : boldTextOf(content);
    const leadsNextList = previous?.kind === "bullet" && !isWrapped && /:[*_]{0,2}$/.test(content);
    at = end;

    if (previous && closer) {
      const isClosed = closer === "-->" ? content.includes(closer) : content.startsWith(closer);
      if (isClosed) closer = "";
      else append(previous, "\n", content);
    } else if (fence) {
      block = start("code", "");
      closer = fence;
    } else if (content.startsWith("<!--")) {
      block = start("comment", content);
      closer = content.includes("-->") ? "" : "-->";
    } else if (previous?.kind === "paragraph" && /^(?:=+|-{2,})$/.test(content))
      Object.assign(previous, { kind: "heading", level: content.startsWith("=") ? 1 : 2 });
    else if (content === "" || holdsNoRule.test(content)) block = null;
    else if (/^#{1,6}(?:\s|$)/.test(content))
      block = { ...start("heading", content.replace(/^#+\s*|\s#+$/g, "")), level: content.search(/[^#]|$/) };
    else if (bold) block = { ...start("heading", bold), level: BOLD_LEVEL };
    else if (bulletMarker.test(content)) block = start("bullet", content.replace(bulletMarker, ""));
    else if (previous && isOpen && !leadsNextList) append(previous, " ", content);
    else block = start("paragraph", content);
    if (block) block.lastLine = line;
    yield block === previous ? null : previous;
  }
  yield block;
}

/** The words of a line that is only bold text, with any sign or colon beside them. */
export function boldTextOf(line: string): string | undefined {
  const [, before, , words, after] = boldLine.exec(line) ?? [];
  return words && !words.includes("__") ? `${before}${words}${after}`.trim() : undefined;
}

function append(block: Block, separator: string, words: string): void {
  if (block.text.length < MAX_BLOCK_CHARACTERS) block.text += block.text ? separator + words : words;
}

import MarkdownIt, { type StateBlock, type Token } from "markdown-it";
import { skipRestPastLimit } from "./markdown.ts";

/** Counted from 1, both ends included. */
type LineRange = { start: number; end: number };

/** A top-level block of a document, or an item of a top-level list, or a row of a table. */
export interface Block {
  kind: "heading" | "paragraph" | "item" | "code" | "quote" | "header" | "row" | "tag" | "rule";
  range: LineRange;
  /** As written, without a heading's or an item's marker. */
  text: string;
  /** Of a heading. */
  level: number;
}

const STEPS_PER_LINE = 30;

const lineAt = (state: StateBlock, line: number) =>
  state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
const isIndentedCode = (state: StateBlock, line: number) => (state.sCount[line] ?? 0) - state.blkIndent >= 4;

/** Skips an HTML comment, and goes on with what follows it on its last line. CommonMark would skip that too. */
function comment(state: StateBlock, line: number, endLine: number, isLookahead: boolean): boolean {
  if (isIndentedCode(state, line) || !lineAt(state, line).startsWith("<!--")) return false;
  if (isLookahead) return true;
  let last = line;
  while (last < endLine - 1 && !lineAt(state, last).includes("-->")) last++;
  // Comments that follow each other on that line go together, since a rule has to consume a line.
  const rest = /-->\s*(?:<!--.*?-->\s*)*(.*)/.exec(lineAt(state, last))?.[1] ?? "";
  (state.env.comments as Comment[]).push({ line, last, rest });
  state.line = last + 1;
  return true;
}

type Comment = { line: number; last: number; rest: string };

/** Instruction files wrap Markdown in tags such as `<rules>`, inside which CommonMark would see only HTML. */
function loneTag(state: StateBlock, line: number, _endLine: number, isLookahead: boolean): boolean {
  if (isIndentedCode(state, line) || !/^<\/?[A-Za-z][\w-]*(?:\s[^<>]*)?\/?>\s*$/.test(lineAt(state, line)))
    return false;
  if (!isLookahead) state.push("tag", "", 0).map = [line, ++state.line];
  return true;
}

/** A line that is only bold text, or that ends in a colon. */
export function isLabel(text: string): boolean {
  return /[:：][*_\s]{0,4}$/.test(text.slice(-5)) || isBold(text);
}

export function isBold(text: string): boolean {
  return /^[^\p{L}\p{N}*_]{0,4}(\*\*|__)(?:(?!\1).){1,300}\1[^\p{L}\p{N}]{0,4}$/u.test(text);
}

/** Ends an item at an unindented label. CommonMark would add "Don't:" to the item above, and leave the next list without it. */
function labelAfterItem(state: StateBlock, line: number, _endLine: number, isLookahead: boolean): boolean {
  const text = lineAt(state, line);
  return isLookahead && (state.sCount[line] ?? 0) < state.blkIndent && !/^\p{Ll}/u.test(text) && isLabel(text);
}

const parser = new MarkdownIt({ maxNesting: 20 }).disable(["inline", "linkify"]);
const interrupts = { alt: ["paragraph", "reference", "blockquote"] };
parser.block.ruler.before("table", "limit", skipRestPastLimit, interrupts);
parser.block.ruler.before("table", "comment", comment, interrupts);
parser.block.ruler.before("table", "tag", loneTag, interrupts);
parser.block.ruler.before("lheading", "label", labelAfterItem, { alt: ["paragraph"] });

const kinds: Record<string, Block["kind"]> = {
  "0 heading_open": "heading",
  "0 paragraph_open": "paragraph",
  "0 fence": "code",
  "0 code_block": "code",
  "0 blockquote_open": "quote",
  "0 tag": "tag",
  "0 hr": "rule",
  "1 list_item_open": "item",
};

function parse(lines: readonly string[]) {
  const env = { maxSteps: STEPS_PER_LINE * (lines.length + 100), comments: [] as Comment[] };
  // Text that was pasted from a page has no-break spaces after its markers, and • for its bullets.
  const source = lines.map((line) => line.replace(/[\r\u00a0]/g, " ").replace(/^(\s*)•(?= )/, "$1-")).join("\n");
  return { tokens: parser.parse(source, env), comments: env.comments };
}

/**
 * The blocks in order, and the lines of the HTML comments. `shape` is what is parsed, if not the lines themselves.
 * It cannot pause, so call it in a worker for a long document.
 */
export function readBlocks(written: readonly string[], shape = (lines: readonly string[]) => lines) {
  const first = parse(shape(written));
  const lines = [...written];
  for (const { line, last, rest } of first.comments) {
    const opening = written[line] as string;
    lines.fill("", line, last + 1)[last] = opening.slice(0, opening.indexOf("<!--")) + rest;
  }
  // What follows a comment on its line is only now at the start of one.
  const { tokens } = first.comments.some(({ rest }) => rest) ? parse(shape(lines)) : first;
  const blocks: Block[] = [];
  for (const [index, token] of tokens.entries()) {
    const isRow = token.type === "tr_open" && token.level === 2;
    const kind = isRow
      ? tokens[index - 1]?.type === "thead_open"
        ? "header"
        : "row"
      : kinds[`${token.level} ${token.type}`];
    if (kind && token.map) blocks.push(blockOf(kind, token, tokens[index + 1], lines));
  }
  return { blocks, comments: first.comments.map(({ line, last }): LineRange => ({ start: line + 1, end: last + 1 })) };
}

function blockOf(kind: Block["kind"], { map, tag }: Token, next: Token | undefined, lines: string[]): Block {
  const [from, to] = map as [number, number];
  const own = lines.slice(from, to).map((line) => line.trimEnd());
  while (own.length > 1 && own.at(-1) === "") own.pop();
  const range = { start: from + 1, end: from + own.length };
  if (kind === "heading") return { kind, range, text: next?.content ?? "", level: Number(tag.slice(1)) };
  const marker = kind === "item" ? (/^\s*(?:[-+*•]|\d+[.)])[ \t\u00a0]{0,4}/.exec(own[0] ?? "")?.[0] ?? "") : "";
  const dedent = (line: string) => line.slice(Math.min(marker.length, line.search(/[^ ]|$/)));
  const text = own.map((line, index) => (index === 0 ? line.slice(marker.length) : dedent(line))).join("\n");
  return { kind, range, text: kind === "code" ? text : text.trim(), level: 0 };
}

import MarkdownIt, { type StateBlock } from "markdown-it";

/** Tokens plus lines looked ahead. A list of 500 items, or a paragraph of 2,000 lines, stays below it. */
const MAX_STEPS = 5000;

/**
 * markdown-it cannot pause, and takes quadratic time over some runs of block quotes. Past the limit, this rule
 * consumes the rest of the text and emits no token for it.
 */
export function skipRestPastLimit(state: StateBlock, _line: number, endLine: number, isLookahead: boolean): boolean {
  const steps = Number(state.env.steps ?? 0) + 1;
  state.env.steps = steps;
  if (steps + state.tokens.length < Number(state.env.maxSteps ?? MAX_STEPS)) return false;
  if (!isLookahead) state.line = endLine;
  return true;
}

/** A parser for comments, with GitHub's tables, line breaks and automatic links. */
export function createMarkdownParser() {
  const parser = new MarkdownIt({ html: true, breaks: true, linkify: true, maxNesting: 20 });
  parser.block.ruler.before("table", "limit", skipRestPastLimit, { alt: ["blockquote", "paragraph", "reference"] });
  return parser;
}

const blockParser = createMarkdownParser().disable(["inline", "linkify"]);

export interface ProseLine {
  /** As written, with any list or heading marker. */
  text: string;
  /** It is neither indented under a list item nor in an HTML block. */
  isTopLevel: boolean;
}

const EMPTY_LINE: ProseLine = { text: "", isTopLevel: false };
const codeSpan = /(?<!`)`+[^`]+`+/g;
const codeSpanOrComment = /((?<!`)`+[^`]+`+)|<!--.*?(?:-->|$)/gs;
const quotingTag = /<(\/?)(?:blockquote|pre|code|details)(?=[\s>]|$)/gi;

/** The lines that the author says, without quotes, code blocks, tables and HTML comments. An empty one marks each gap. */
export function proseLinesOf(markdown: string): ProseLine[] {
  const lines = markdown.split(/\r\n?|\n/);
  const prose: ProseLine[] = [];
  let previousEnd = 0;
  let openQuotes = 0;
  // Markdown inside an HTML element is parsed as if it stood outside, so the open elements are counted here.
  let openTags = 0;
  for (const { type, tag, nesting, level, map } of blockParser.parse(markdown, {})) {
    if (tag === "blockquote") openQuotes += nesting;
    const isHtml = type === "html_block";
    if (!map || openQuotes > 0 || !(isHtml || type === "paragraph_open" || type === "heading_open")) continue;
    if (map[0] > previousEnd) prose.push(EMPTY_LINE);
    previousEnd = map[1];
    const source = lines.slice(...map).join("\n");
    for (const text of withoutComments(source).split("\n")) {
      const tags = [...text.replace(codeSpan, "").matchAll(quotingTag)];
      const isQuoted = openTags > 0 || (tags.length > 0 && text.trimStart().startsWith("<"));
      for (const [, slash] of tags) openTags = Math.max(0, openTags + (slash ? -1 : 1));
      prose.push(isQuoted ? EMPTY_LINE : { text, isTopLevel: !isHtml && (level === 0 || text === text.trimStart()) });
    }
    // A browser hides all that follows an unclosed comment.
    if (isHtml && source.lastIndexOf("<!--") > source.lastIndexOf("-->")) break;
  }
  return prose;
}

/** Also joins the lines of each code span, so that no line starts inside one. */
function withoutComments(block: string): string {
  return block.replace(codeSpanOrComment, (_, code = "") => code.replaceAll("\n", " "));
}

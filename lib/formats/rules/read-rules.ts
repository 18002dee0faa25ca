import type { LineRange } from "../../domain/citation.ts";
import { type Block, isBold, isLabel, readBlocks } from "../../text/markdown-blocks.ts";
import { type FrontMatter, readFrontMatter } from "./front-matter.ts";

// The one reader of rule files, for learning, import and audit. It keeps every word and interprets none, so that it
// holds in any language.

/** A list item with its children, a paragraph with the code that follows it, or a table row with its header. */
export interface Rule {
  /** The headings, tags and lead-ins that it stands under, outermost first. */
  trail: string[];
  /** The nearest heading. */
  heading: string | undefined;
  text: string;
  range: LineRange;
  isItem: boolean;
  /** Of a table row. */
  header?: LineRange;
}

interface LeftOut {
  range: LineRange;
  why: string;
}

export interface RuleFile {
  frontMatter: FrontMatter;
  /** The only top-level heading, if the file opens with one. */
  title: string | undefined;
  rules: Rule[];
  leftOut: LeftOut[];
}

/** A longer paragraph is not repeated before each item, but makes one rule with its list. */
const MAX_LEAD_IN_CHARACTERS = 300;
/** Below every heading. */
const BOLD_LEVEL = 7;

const UNREAD = "It defines a link, or is nested too deeply.";

const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);
const fileName = /^`?(?:[\w.-]{1,100}\.mdc?|AGENTS|CLAUDE|GEMINI)`?$/;
const isSentence = (text: string) => /[.!?。！？][*_]{0,3}$/.test(text.slice(-4));

/** reStructuredText underlines its headings too, but with any sign. */
function asMarkdown(lines: readonly string[]): string[] {
  return lines.map((line, index) =>
    /^([=\-~^"'`#*+])\1{2,}\s*$/.test(line) ? (lines[index - 1]?.trim() ? "---" : "") : line,
  );
}

export function readRules(text: string, isRestructured = false): RuleFile {
  const frontMatter = readFrontMatter(text);
  const { start, end } = frontMatter.range;
  const lines = text.split("\n").fill("", start - 1, end);
  const { blocks, comments } = readBlocks(lines, isRestructured ? asMarkdown : undefined);
  const titles = blocks.filter(({ level }) => level === 1);
  const title = titles.length === 1 && titles[0] === blocks[0] ? titles[0]?.text : undefined;
  const { rules, used } = rulesOf(blocks, lines);

  const leftOut = comments.map((range) => ({ range, why: "It is an HTML comment." }));
  const isAccounted = new Uint8Array(lines.length);
  for (const range of [...comments, ...blocks.map((block) => block.range)])
    isAccounted.fill(1, range.start - 1, range.end);
  for (const block of blocks.filter((each) => !used.has(each) && each.kind !== "tag" && hasWords(each.text))) {
    leftOut.push({ range: block.range, why: "No rule stands under it." });
  }
  for (const [index, line] of lines.entries()) {
    if (isAccounted[index] || !hasWords(line)) continue;
    const last = leftOut.at(-1);
    if (last?.why === UNREAD && last.range.end === index) last.range.end++;
    else leftOut.push({ range: { start: index + 1, end: index + 1 }, why: UNREAD });
  }
  return { frontMatter, title, rules, leftOut: leftOut.sort((a, b) => a.range.start - b.range.start) };
}

function rulesOf(blocks: Block[], lines: string[]) {
  const rules: Rule[] = [];
  const used = new Set<Block>();
  let above: Block[] = [];
  /** The paragraphs that introduce what comes next. They end at the first paragraph after that. */
  let leadIns: Block[] = [];
  let header: Block | undefined;

  function add(parts: Block[], text: string): void {
    const context = [...above, ...leadIns];
    const first = parts[0] as Block;
    const ownHeader = first.kind === "row" ? header : undefined;
    if (!hasWords(text)) return;
    for (const block of [...context, ...parts, ...(ownHeader ? [ownHeader] : [])]) used.add(block);
    rules.push({
      trail: context
        .map((block) => block.text)
        .filter((part) => hasWords(part) || /\p{So}/u.test(part))
        .filter((part) => !fileName.test(part)),
      heading: above.findLast(({ kind }) => kind !== "tag")?.text,
      text: ownHeader ? `${ownHeader.text}\n${text}` : text,
      range: { start: first.range.start, end: (parts.at(-1) as Block).range.end },
      isItem: first.kind === "item",
      header: ownHeader?.range,
    });
  }

  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    const { kind, text } = block;
    const next = blocks[index + 1]?.kind;
    const isIntroduced = leadIns.length > 0 && leadIns.at(-1) === blocks[index - 1];
    const isBoldHeading = kind === "paragraph" && next === "paragraph" && isBold(text) && !isSentence(text);
    if (!isIntroduced && !["item", "code", "header", "row"].includes(kind)) leadIns = [];
    if (kind === "heading" || kind === "rule" || kind === "tag" || isBoldHeading) {
      above = withContext(above, isBoldHeading ? Object.assign(block, { level: BOLD_LEVEL }) : block);
      leadIns = [];
      continue;
    }
    if (kind === "header") {
      header = block;
      continue;
    }
    // A label that leads a list of its own ends the bold heading above it.
    if (kind === "paragraph" && isBold(text) && blocks[index - 1] !== above.at(-1))
      above = above.filter(({ level }) => level !== BOLD_LEVEL);

    const isProse = kind === "paragraph" || kind === "quote";
    const leadsList = isProse && (next === "item" || next === "header");
    const introduces =
      leadsList ||
      (kind === "paragraph" && (next === "paragraph" || next === "quote") && isLabel(text) && !isSentence(text));
    if (introduces && text.length <= MAX_LEAD_IN_CHARACTERS) {
      if (!isLabel(text) || isSentence(text)) add([block], text);
      leadIns = [...leadIns, block].slice(-8);
      continue;
    }
    const follows = (other?: Block) =>
      other?.kind === "code" || (leadsList && ["item", "header", "row"].includes(other?.kind ?? ""));
    const parts = [block];
    while (kind !== "row" && follows(blocks[index + 1])) parts.push(blocks[++index] as Block);
    const rest = lines.slice(block.range.end, parts.at(-1)?.range.end);
    add(parts, [text, ...(leadsList ? rest : parts.slice(1).map((part) => part.text))].join("\n"));
    if (isProse) leadIns = [];
  }
  return { rules, used };
}

/** The headings and open tags after this heading, tag or horizontal rule. */
function withContext(above: Block[], block: Block): Block[] {
  if (block.kind === "rule") return above.filter(({ level }) => level !== BOLD_LEVEL);
  if (block.kind !== "tag") return [...above.filter(({ kind, level }) => kind === "tag" || level < block.level), block];
  const [, slash, name = ""] = /^<(\/?)([\w-]+)/.exec(block.text) ?? [];
  const opener = above.findLastIndex(({ kind, text }) => kind === "tag" && /[\w-]+/.exec(text)?.[0] === name);
  if (slash) return opener < 0 ? above : above.slice(0, opener);
  // HTML's own tags only lay the text out, and some are never closed.
  return block.text.endsWith("/>") || /^(?:details|div|p|br|hr|img|a|picture|source)$/.test(name)
    ? above
    : [...above, block].slice(-16);
}

/** A rule that an agent loads only if its file's description fits the task stands under that too. */
export function trailOf({ frontMatter: { loading, description } }: RuleFile, { trail }: Rule): string[] {
  return loading === "described" ? [description, ...trail] : trail;
}

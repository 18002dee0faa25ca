import type { Work } from "../../base/work.ts";
import type { LineRange } from "../../domain/citation.ts";
import { type Block, BOLD_LEVEL } from "../../formats/markdown-blocks.ts";
import { forbids, isWholeProhibition, permits } from "../../formats/prohibitions.ts";
import { qualifies, restricts } from "../../formats/restrictions.ts";
import { type Heading, isLeadIn } from "../../formats/rule-sense.ts";
import { announcesLimit, MAX_LABEL_WORDS } from "./limiting-lead-in.ts";
import { plainMarkdown, wordCount } from "./plain-text.ts";
import { isWithdrawnHeading, isWithdrawnPassage, withdrawsSection } from "./withdrawn.ts";
import { isDirective, leansBack } from "./wording.ts";

export interface Code {
  language: string;
  /** Without fences or the block's own indentation. */
  lines: string[];
  firstLine: number;
  range: LineRange;
}

/** A paragraph or a bullet, with what belongs to it. Code that nothing introduces is a passage without text. */
export interface Passage {
  text: string;
  range: LineRange;
  indent: number;
  marker: "bullet" | "number" | "none";
  /** It only introduces its items. */
  isLeadIn: boolean;
  /** It was taken back, with all that belongs to it. */
  isWithdrawn?: boolean;
  code?: Code;
  items: Passage[];
}

export interface Section {
  /** Outermost first. */
  headings: (Heading & { line: number; isWithdrawn: boolean })[];
  passages: Passage[];
}

export interface Document {
  lines: readonly string[];
  blocks: Iterable<Block | null>;
  plain: (markup: string) => string;
  hasIndentedCode: boolean;
}

/** Twice what a fact holds. Patterns never see more, which bounds the time that any of them takes. */
const MAX_PASSAGE_CHARACTERS = 2000;
const MAX_HEADING_CHARACTERS = 200;
/** Of a bold label that holds further bold labels. */
const OUTER_BOLD_LEVEL = BOLD_LEVEL - 0.5;
const MAX_DEPTH = 6;
const MAX_CODE_LINES = 100;

const exception = /^(?:(?:the )?(?:only )?exceptions?(?: is|:| [-–—])|except|however|but|otherwise)(?!\w)/i;

/** The sections of a document, each with its lists as trees. */
export function* outlineOf({ lines, blocks, plain, hasIndentedCode }: Document): Work<Section[]> {
  let section: Section = { headings: [], passages: [] };
  const sections = [section];
  /** The passages that a deeper one would belong to, outermost first. */
  let open: Passage[] = [];
  let isFileWithdrawn = false;

  function takeHeading({ text, line, level = 1 }: Block): void {
    const markup = text.slice(0, MAX_HEADING_CHARACTERS);
    const words = plain(markup);
    const heading = { level, line, text: words, isWithdrawn: isWithdrawnHeading(markup, words) };
    const isTopic = level === BOLD_LEVEL && !qualifies(words) && !permits(words);
    const above = section.headings.filter(
      (outer) => outer.level < (isTopic ? level : Math.min(level, OUTER_BOLD_LEVEL)),
    );
    const label = isTopic ? emptyLabelOf(section) : undefined;
    const outer = label ? [...above.filter((other) => other.level < OUTER_BOLD_LEVEL), label] : above;
    section = { headings: [...outer, heading], passages: [] };
    sections.push(section);
    open = [];
  }

  function takeProse(block: Block): void {
    const isBullet = block.kind === "bullet";
    const own = block.text.length > MAX_PASSAGE_CHARACTERS ? "" : block.text;
    const text = plain(own);
    const isNumbered = /^[\s>]*[\d#]/.test(lines[block.line - 1] ?? "");
    const passage: Passage = {
      text,
      range: { start: block.line, end: block.lastLine },
      indent: block.indent,
      marker: !isBullet ? "none" : isNumbered ? "number" : "bullet",
      isLeadIn:
        (own ? text : block.text).endsWith(":") ||
        isLeadIn({ isBullet, own, text }) ||
        (!isBullet && announcesLimit(text)),
      isWithdrawn: isWithdrawnPassage(own, text),
      items: [],
    };
    if (withdrawsSection(text)) {
      const heading = section.headings.at(-1);
      if (passage.isLeadIn) passage.isWithdrawn = true;
      else if (heading) heading.isWithdrawn = true;
      else isFileWithdrawn = true;
    }
    const holds = ({ marker, indent, isLeadIn: leads, text: words, items, code, isWithdrawn }: Passage) => {
      if (marker !== "none" && indent !== block.indent) return indent < block.indent;
      const isLabel =
        leads &&
        !code &&
        wordCount(words) <= MAX_LABEL_WORDS &&
        words.endsWith(":") &&
        restricts(words) &&
        !isWholeProhibition(words);
      // A label that is a bullet may have its items beside it.
      if (marker !== "none") return isLabel && isBullet && !passage.isLeadIn && (items[0]?.indent ?? indent) === indent;
      if (!isBullet) return items.length === 0 && (isLabel || (leads && forbids(words) && wordCount(words) <= 3));
      if (isWithdrawn && words === "") return true;
      return indent <= block.indent && (leads || /^(?:If|When|Before|After|For|To)\b[^.,]*,?$/.test(words));
    };
    while (open.length > 0 && (open.length >= MAX_DEPTH || !holds(open.at(-1) as Passage))) open.pop();
    const siblings = open.at(-1)?.items ?? section.passages;
    if (passage.isWithdrawn) {
      open.push(passage);
      return;
    }
    const rule = siblings.at(-1);
    // Without its exception, a rule would say too much.
    if (rule && exception.test(text) && canGoOn(rule, passage)) {
      rule.text = `${rule.text.replace(/[.;]$/, "")}. ${text}`;
      rule.range.end = passage.range.end;
      rule.isLeadIn = passage.isLeadIn;
      open.push(rule);
    } else for (const list of [siblings, open]) list.push(passage);
  }

  function takeCode(block: Block): void {
    const code = codeOf(block, lines);
    const latest = open.at(-1);
    if (latest && !latest.code) latest.code = code;
    else if (!latest)
      section.passages.push({
        text: "",
        range: code.range,
        indent: 0,
        marker: "none",
        isLeadIn: false,
        code,
        items: [],
      });
    if (latest?.marker === "none") open.pop();
  }

  for (const block of blocks) {
    yield;
    if (!block || block.kind === "comment") continue;
    const isInList = open.some(({ marker }) => marker !== "none");
    const isIndentedCode = hasIndentedCode && block.kind === "paragraph" && block.indent >= 4 && !isInList;
    if (block.kind === "code" || isIndentedCode) takeCode(block);
    else if (block.kind === "heading" && !isBoldRule(block)) takeHeading(block);
    else if (block.kind === "bullet") takeProse(block);
    else for (const part of oneRuleALine(block, lines)) takeProse(part);
  }
  return isFileWithdrawn ? [] : sections.filter(({ headings }) => !headings.some(({ isWithdrawn }) => isWithdrawn));
}

/** "Ask first" with nothing below it yet speaks of the bold labels that follow. */
function emptyLabelOf({ headings, passages }: Section): Section["headings"][number] | undefined {
  const heading = headings.at(-1);
  const last = passages.at(-1);
  if (last) {
    const isEmpty = last.marker === "none" && last.isLeadIn && !last.code && last.items.length === 0;
    const isLabel = isEmpty && last.text.length <= MAX_HEADING_CHARACTERS && restricts(last.text);
    return isLabel
      ? { level: OUTER_BOLD_LEVEL, line: last.range.start, text: last.text, isWithdrawn: false }
      : undefined;
  }
  const isLabel = heading?.level === BOLD_LEVEL && (heading.isWithdrawn || qualifies(heading.text));
  return isLabel ? { ...heading, level: OUTER_BOLD_LEVEL } : undefined;
}

function canGoOn(rule: Passage, next: Passage): boolean {
  const isPlain = rule.text !== "" && !rule.isLeadIn && !rule.code && rule.items.length === 0;
  return isPlain && rule.marker === next.marker && rule.text.length + next.text.length < MAX_PASSAGE_CHARACTERS;
}

/** A bold line is a heading only if it is a label, and not a sentence that was stressed. */
function isBoldRule({ level, text }: Block): boolean {
  if (level !== BOLD_LEVEL) return false;
  return /[.!]$/.test(text) || wordCount(text) > 6 || (wordCount(text) > 2 && isWholeProhibition(text));
}

/** Plain rule files put each rule on a line of its own, which Markdown reads as one paragraph. */
function oneRuleALine(block: Block, lines: readonly string[]): Block[] {
  if (block.lastLine === block.line || block.lastLine - block.line > MAX_CODE_LINES) return [block];
  const written = lines.slice(block.line - 1, block.lastLine).map((line) => line.trim());
  if (written.some((line) => line.length > MAX_PASSAGE_CHARACTERS)) return [block];
  const plain = written.map(plainMarkdown);
  const isWhole = (line: string) => /[.!。]$/.test(line) || (isDirective(line) && !/[,:]$/.test(line));
  if (!plain.every((line) => /^[^\p{Ll}>]/u.test(line) && isWhole(line) && !leansBack(line))) return [block];
  return written.map((text, index) => ({ ...block, text, line: block.line + index, lastLine: block.line + index }));
}

function codeOf({ line, lastLine }: Block, all: readonly string[]): Code {
  const written = all.slice(line - 1, Math.min(lastLine, line + MAX_CODE_LINES));
  const language = /^[\s>]*(?:`{3,}|~{3,}) ?(\w*)/.exec(written[0] ?? "")?.[1];
  const margin = /^[\s>]*/.exec(written[0] ?? "")?.[0].length ?? 0;
  const lines = (language === undefined ? written : written.slice(1, -1)).map((text) =>
    text
      .slice(0, MAX_PASSAGE_CHARACTERS)
      .replace(/^[\s>]*/, (start) => start.slice(margin))
      .trimEnd(),
  );
  const firstLine = language === undefined ? line : line + 1;
  return { language: language?.toLowerCase() ?? "", lines, firstLine, range: { start: line, end: lastLine } };
}

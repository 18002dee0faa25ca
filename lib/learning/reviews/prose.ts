import { proseLinesOf } from "../../text/markdown.ts";
import { hasNegation } from "../../text/negation.ts";
import type { Masks } from "./masks.ts";

/** These bound the work on a hostile comment. A rule is seldom buried so deep, or so long. */
const MAX_PARAGRAPH = 4000;
const MAX_SENTENCES = 60;

const listMarker = /^(?:[-*+•]|\d{1,2}[.):])\s+(?:\[[ x]\]\s+)?/;
const emoji =
  /[\p{Emoji_Presentation}\p{Emoji_Modifier}\u2600-\u27bf][\ufe0f\u200d]*|\p{Extended_Pictographic}\ufe0f|(?<!\S)(?::[a-z_+-][\w+-]{1,30}:|[:;]-?[()DP])(?![^\s.,])/gu;
const sentenceEnd = /(?<=[.!?][)"]?)(?<!\b(?:e\.?g|i\.?e|vs|cf|approx|incl|resp)\.|\betc\.(?= [a-z])) /i;
const unfinished = /(?:,|\b(?:the|an?|of|to|in|for|with|and|or|not|never|always|be|is|are|should|must|use|we|than))$/i;
const continuing = /^(?:unless|except|but|instead of|rather than|because|if|when|and|or|for|in|to|of|with|without)\b/;

/** A line break ends a sentence, unless the text was plainly wrapped there. */
function paragraphsOf(body: string): string[] {
  const paragraphs: string[] = [];
  let previous = "";
  for (const { text } of proseLinesOf(body)) {
    // Mail clients escape the marker of a quote, and a command is no review comment.
    const line = /^\s*(?:&gt;|\||\/ibid\b)/.test(text) ? "" : text.trim();
    const ending = previous.slice(-12);
    const isWrapped = unfinished.test(ending) || continuing.test(line) || (previous.length > 60 && /^[a-z]/.test(line));
    if (line && previous && isWrapped && !listMarker.test(line)) paragraphs.push(`${paragraphs.pop()} ${line}`);
    else if (line) paragraphs.push(line);
    previous = line;
  }
  return paragraphs;
}

function withoutMarkup(masked: string): string {
  return masked
    .replace(/!\[[^[\]]{0,200}\]\([^()]{0,300}\)|<(?:img|br|\/?(?:p|b|i|em|strong|sub|sup))\b[^<>]{0,500}>/g, " ")
    .replace(/\[([^[\]]{1,200})\]\([^()\s]{1,300}\)/g, "$1")
    .replace(/~~[^~]{1,500}~~/g, "")
    .replace(/(?<![\w*/])(\*{1,3}|_)([a-z][^*_]{0,300})\1(?![\w*/])/gi, "$2")
    .replace(/(?<=\w)’(?=\w)/g, "'")
    .replace(emoji, "")
    .replace(/^#{1,6} /, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Under "Things to avoid:" or "In tests:", an item alone would say something else. */
function governsItems(leadIn: string): boolean {
  return hasNegation(leadIn) || /\b(?:bad|wrong|mistakes?|anti-?patterns?|if|when|in|for)\b/i.test(leadIn);
}

/** A comment's own sentences, with their literals masked. */
export function sentencesOf(body: string, masks: Masks): string[] {
  const sentences: string[] = [];
  let isGoverned = false;
  for (const paragraph of paragraphsOf(body)) {
    if (sentences.length >= MAX_SENTENCES) break;
    if (paragraph.length > MAX_PARAGRAPH) continue;
    const text = withoutMarkup(masks.hideLiterals(paragraph.replace(listMarker, "")));
    const own = text.split(sentenceEnd).filter((sentence) => /\p{L}/u.test(sentence));
    const isItem = listMarker.test(paragraph);
    if (!isGoverned || !isItem) sentences.push(...own);
    if (!isItem) isGoverned = text.endsWith(":") && governsItems(own.at(-1) ?? "");
  }
  return sentences.slice(0, MAX_SENTENCES);
}

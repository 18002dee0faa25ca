import { forbids } from "../../formats/prohibitions.ts";
import { asksConsent } from "../../formats/restrictions.ts";
import type { Genre } from "./genre.ts";
import { maskCode, sentencesOf, wordCount } from "./plain-text.ts";
import { namesCommand } from "./shell-code.ts";
import { isBlurb, isFirm, isSpecific, namesCode } from "./substance.ts";
import { IN_REVIEW, isForReviewers } from "./under-headings.ts";
import { anyOf, isClause, isCondition, isImperative, startsWith } from "./wording.ts";

const persona = startsWith(
  "you(?: are|['’]re) (?:an?|the|our|my|here|working|helping)|act as|your (?:role|job|goal|task|mission|purpose) is|as an? (?:\\w+ )?(?:ai|expert|senior)|" +
    "you (?:have|possess) (?:deep|extensive)|(?:role|persona|objectives?|principles|last updated|version|size)(?=:)|welcome|thanks?|happy|good luck|" +
    "think (?:step|carefully|hard)|take a deep breath|be (?:helpful|friendly|thoughtful)",
);
const guidance =
  /\b(?:guidance|instructions|information|context|guidelines) (?:to|for) (ai\b|claude|gemini|copilot|coding|agents|llms)?/i;
const idleSection =
  /^\P{L}*(?:(?:table of )?contents|toc|(?:\w{1,40} )?examples?\b.*|(?:\w{1,40} )?(?:resources|links|references)|see also|further reading|licen[sc]e|acknowledge?ments|credits|getting help|(?:\w{1,40} )?persona(?:lity)?\b.*):?$/isu;
const ruleSection = anyOf(
  "rules?|style|conventions?|guidelines?|standards?|naming|formatting|requirements?|practices|constraints",
);
const illustration = startsWith(
  "why it matches|(?:what|things) to (?:look|watch)(?: out)? for|(?:\\w{1,40} )?(?:comment|response|reply|output) (?:pattern|template)s?|(?:triggers|signs|cases) include",
);

const manner = anyOf(
  "comment\\w*|ask\\w*|question\\w*|suggest\\w*|recommend\\w*|feedback|remarks?|tone|concise|polite|praise|nitpick\\w*|emojis?|" +
    "silent|approve|block|review\\w*|maintainers?|author|point to|permalinks?|repeat\\w*",
);
const mannerSection = anyOf("responses?|repl(?:y|ies)|comments?|tone|feedback|communication");
/** A file or a name with its caption. */
const entry = /^(?:CODE|[^\s./]*[./]\S*)(?::| [-–—])(.*)/;
const MAX_CAPTION_WORDS = 12;
/** A statement that names nothing and is longer than this is an essay. */
const MAX_PLAIN_CHARACTERS = 280;

function isWorthKeeping(text: string, headings: string[]): boolean {
  const caption = entry.exec(maskCode(text))?.[1];
  const isCaption =
    caption !== undefined && !isClause(caption) && !namesCommand(text) && wordCount(text) <= MAX_CAPTION_WORDS;
  const [opening = ""] = sentencesOf(text);
  const isEssay = text.length > MAX_PLAIN_CHARACTERS && !namesCode(text) && !isImperative(text) && !isFirm(opening);
  if (isCaption || isEssay || isBlurb(text)) return false;
  if (!headings.some(isForReviewers) || namesCommand(text)) return true;
  // How a reviewer should talk is no rule for the code.
  const rule = text.replace(IN_REVIEW, "");
  if (manner.test(maskCode(rule)) || mannerSection.test(headings.at(-1) ?? "")) return false;
  return namesCode(rule) || (isClause(rule) && (isSpecific(rule) || isFirm(rule) || /^use /i.test(rule)));
}

function isAboutTheFile(sentence: string): boolean {
  const match = guidance.exec(sentence);
  return /^this file\b/i.test(sentence) || (match !== null && (match[1] !== undefined || !isClause(sentence)));
}

/** Files that were written for agents: all that stands alone is kept, apart from what says nothing of the repository. */
export const instructions: Genre = {
  keepsDetail: true,
  passagesOf: ({ headings, passages }) =>
    headings.some(({ text }) => idleSection.test(text) && !ruleSection.test(text)) ? [] : passages,
  skipsPassage: (text) => illustration.test(text) || /^["“][^"”]*["”]?$/.test(text),
  allowsSentence: (sentence) => !persona.test(sentence) && !isAboutTheFile(sentence),
  keepsThought: (text) => wordCount(text.replace(/https?:\S+|(?<!\S)@\S+/g, "")) > (/https?:/.test(text) ? 3 : 0),
  // A list with no verb before it or in it is an inventory.
  keepsList: (leadIn, items) =>
    isClause(leadIn) ||
    isCondition(leadIn) ||
    forbids(leadIn) ||
    asksConsent(leadIn) ||
    namesCommand(items) ||
    items.split("; ").some(isClause),
  keepsFact: isWorthKeeping,
  keepsPhrase(text, headings) {
    const words = wordCount(text);
    if (words > 1 && namesCommand(text)) return true;
    if (entry.test(maskCode(text))) return false;
    const isAmongRules = headings.length <= 1 || ruleSection.test(headings.at(-1) ?? "");
    if (words > 6) return text.includes("`") || (isSpecific(text) && isAmongRules);
    return words > 2 && isAmongRules;
  },
};

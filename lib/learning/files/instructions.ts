import type { Genre } from "./genre.ts";
import { codeSpansIn, maskCode, wordCount } from "./plain-text.ts";
import { isCommand } from "./shell-code.ts";
import { anyOf, isClause, isDirective, startsWith } from "./wording.ts";

const persona = startsWith(
  "you(?: are|['’]re) (?:an?|the|our|my|here|working|helping)|act as|your (?:role|job|goal|task|mission|purpose) is|as an? (?:\\w+ )?(?:ai|expert|senior)|" +
    "you (?:have|possess) (?:deep|extensive)|(?:role|persona|objectives?|principles|last updated|version|size)(?=:)|welcome|thanks?|happy|good luck|" +
    "think (?:step|carefully|hard)|take a deep breath|be (?:helpful|friendly|thoughtful)",
);
const guidance =
  /\b(?:guidance|instructions|information|context|guidelines) (?:to|for) (ai\b|claude|gemini|copilot|coding|agents|llms)?/i;
const idleSection =
  /^\P{L}*(?:(?:table of )?contents|toc|(?:\w+ )?examples?\b.*|(?:\w+ )?(?:resources|links|references)|see also|further reading|licen[sc]e|acknowledge?ments|credits|getting help|(?:\w+ )?persona(?:lity)?\b.*):?$/iu;
const ruleSection = anyOf(
  "rules?|style|conventions?|guidelines?|standards?|naming|formatting|requirements?|practices|constraints|stack",
);
const illustration = startsWith(
  "why it matches|(?:\\w+ )?(?:comment|response|reply|output) (?:pattern|template)s?|(?:triggers|signs|cases) include",
);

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
  keepsList: () => true,
  keepsPhrase(text, headings) {
    const words = wordCount(text);
    if (words > 1 && codeSpansIn(text).some(isCommand)) return true;
    const isEntry = /^(?:CODE|\S*[./]\S*)(?::| [-–—])/.test(maskCode(text));
    if (isEntry) return words > 7 || isDirective(text);
    return (
      (words > 6 && /[`:/]| [-–—] /.test(text)) ||
      (words > 2 && (headings.length <= 1 || ruleSection.test(headings.at(-1) ?? "")))
    );
  },
};

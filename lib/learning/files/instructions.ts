import type { Genre } from "./own-words.ts";
import { codeSpansIn, maskCode, wordCount } from "./plain-text.ts";
import { isCommand } from "./shell-code.ts";
import { anyOf, isDirective, startsWith } from "./wording.ts";

const persona = startsWith(
  "you(?: are|['’]re) (?:an?|the|our|my|here|working|helping)|act as|your (?:role|job|goal|task|mission|purpose) is|as an? (?:ai|expert|senior)|" +
    "you (?:have|possess) (?:deep|extensive)|(?:role|persona|objectives?|last updated|version|size)(?=:)|welcome|thanks?|happy|good luck|" +
    "think (?:step|carefully|hard)|take a deep breath|be (?:helpful|friendly|thoughtful)",
);
const aboutTheFile =
  /\b(?:guidance|instructions|information|context|guidelines) (?:to|for) (?:ai|claude|gemini|copilot|coding|agents|llms)/i;
const idleSection =
  /^\P{L}*(?:(?:table of )?contents|toc|(?:\w+ )?examples?\b.*|(?:\w+ )?(?:resources|links|references)|see also|further reading|licen[sc]e|acknowledge?ments|credits|getting help|(?:\w+ )?persona|role):?$/iu;
const ruleSection = anyOf(
  "rules?|style|conventions?|guidelines?|standards?|naming|formatting|requirements?|practices|constraints|stack",
);
const illustration = startsWith("why it matches|(?:\\w+ )?(?:comment|response|reply|output) (?:pattern|template)s?");

/** Files that were written for agents: all that stands alone is kept, apart from what says nothing of the repository. */
export const instructions: Genre = {
  keepsLists: true,
  skipsSection: (headings) => headings.some((heading) => idleSection.test(heading) && !ruleSection.test(heading)),
  skipsLabel: (text) => illustration.test(text) || /^["“][^"”]*["”]?$/.test(text),
  allows: (sentence) => !persona.test(sentence) && !aboutTheFile.test(sentence),
  keepsThought: (text) => wordCount(text.replace(/https?:\S+|(?<!\S)@\S+/g, "")) > (/https?:/.test(text) ? 3 : 0),
  keepsList: () => true,
  keepsPhrase(text, headings) {
    const words = wordCount(text);
    if (words > 1 && codeSpansIn(text).some(isCommand)) return true;
    const isEntry = /^(?:CODE|\S*[./]\S*)(?::| [-–—])/.test(maskCode(text));
    if (isEntry) return words > 6 || isDirective(text);
    return words > 6 || (words > 2 && (headings.length <= 1 || ruleSection.test(headings.at(-1) ?? "")));
  },
};

import { maskCode, wordCount } from "./plain-text.ts";

// A shallow reading of English sentences: whether one gives a rule, and whether it needs its neighbours.

export const anyOf = (words: string) => new RegExp(`\\b(?:${words})\\b`, "i");
export const startsWith = (words: string) => new RegExp(`^[^\\p{L}\\p{N}]*(?:${words})(?![\\w-])`, "iu");

const VERB =
  "always|never|do|don['’]t|avoid|prefer|use|run|keep|add|write|make|ensure|follow|include|update|put|place|name|prefix|" +
  "check|verify|test|commit|document|describe|create|remove|delete|edit|change|import|export|return|throw|raise|handle|" +
  "wrap|call|pass|set|mark|treat|leave|split|sort|format|lint|build|rebuild|regenerate|generate|read|ask|explain|sign|" +
  "squash|rebase|target|mention|reference|link|limit|stick|match|mock|assert|validate|define|declare|implement|reuse|" +
  "favou?r|skip|stop|start|install|open|submit|provide|fix|log|store|move|extract|preserve|maintain|respect|apply|" +
  "choose|consider|try|be|confirm|register|pin|bump|indent|separate|group|omit|refrain|remember|execute|focus|give|let";
const ADVERB = "(?:(?:please|also|only|just|then|first|finally|generally|important|note),?:? )*";
const imperative = startsWith(`${ADVERB}(?:${VERB})(?! (?:is|are|of)\\b|:)`);
const afterCondition = new RegExp(
  `^(?:if|when|whenever|before|after|for|in|to|unless|once|while|where)\\b.{1,200}?[,:] ${ADVERB}(?:${VERB})\\b`,
  "i",
);
const modal = anyOf(
  "must|should|shall|(?:must|should)n['’]t|ha(?:ve|s) to|needs? to|(?:is|are) (?:required|expected|forbidden|banned|preferred|not (?:allowed|accepted|accepting|supposed))|" +
    "never|always|make sure|be sure|please|(?:we|project|repository|repo|codebase) (?:uses?|follows?|prefers?|requires?|enforces?|expects?)",
);
const finiteVerb = anyOf(
  "is|are|was|has|have|can|cannot|may|will|do|does|uses?|lives?|go(?:es)?|runs?|needs?|requires?|contains?|holds?|comes?|gets?|" +
    "takes?|fails?|returns?|belongs?|stays?|means?|causes?|follows?|not|no|only|over|instead",
);

export function isImperative(sentence: string): boolean {
  const words = maskCode(sentence);
  return imperative.test(words) || afterCondition.test(words);
}

export function isDirective(sentence: string): boolean {
  return isImperative(sentence) || modal.test(maskCode(sentence));
}

/** Unlike "Web UI" or "`docs/` - Documentation". Languages in other scripts get the benefit of the doubt. */
export function isSentence(text: string): boolean {
  const words = wordCount(text);
  const masked = maskCode(text);
  if (words < 2) return false;
  if (isDirective(text) || isDirective(withoutLabel(text)) || startsWith("no").test(text)) return true;
  if (words < 3) return false;
  return (
    finiteVerb.test(masked) || /(?<!etc)[.!。]$/.test(text) || words > 12 || /[\u0370-\u1fff\u3040-\ud7af]/.test(text)
  );
}

/** The "Keep it short" of "Style: Keep it short". */
export function withoutLabel(text: string): string {
  return text.replace(/^[^:.]{1,60}?(?::| [-–—]) /, "");
}

const THE_PROJECT = "(?:project|repo|repository|monorepo|codebase|code base|library|workspace|app|application)";
const backReference = startsWith(
  `(?:(?:note|remember)(?: that|[:,]) )?(?:this(?! ${THE_PROJECT}\\b| is an? )|that|these|those|it(?!(?:['’]s| is) (?:\\w+ ){1,3}(?:to|that)\\b)|its|they|their|such|both(?= (?:are|of|must|should|have))|here|there(?! (?:is|are)|['’]s)|` +
    "otherwise|then|however|but|and|or|so|thus|hence|therefore|instead(?! of)|alternatively|similarly|likewise|again|next(?!\\.)|now|afterwards?|" +
    "for (?:example|instance)|e\\.g|i\\.e|if (?:so|not|yes|no(?=[:,])|it|they|this|that)|in (?:this|that|these|those|such|which) (?:cases?|way|situations?)|" +
    "the (?:same|former|latter|rest|result|output|exception)|exceptions?(?=:)|same|(?:all|each|any|none|one|some|most) of (?:these|them|those|which)|doing so|to do (?:so|this|that)|" +
    "(?:after|before|once|when|with|for|without) (?:this(?! (?:project|repo))|that|these|those|it|done|finished))",
);
const earlyPronoun = new RegExp(
  `^(?:[a-z'’]+,? ){1,3}?(?:it|them|(?:this|these|those)(?! ${THE_PROJECT}\\b))\\b(?!['’]s| (?:simple|short|small))`,
  "i",
);

/** It goes on from the sentence before it. */
export function leansBack(sentence: string): boolean {
  const words = maskCode(sentence);
  if (backReference.test(words)) return true;
  const start = earlyPronoun.exec(words)?.[0];
  // In "Read code before changing it", the sentence has named the thing itself.
  return (
    start !== undefined && !/CODE|\b(?:and|or|when|if|before|after|unless|where|as|that|until)\b/.test(start.slice(1))
  );
}

const elsewhere = new RegExp(
  "\\b(?:above|below)\\b(?! (?:\\d|CODE|the |an? |all\\b|each|every|its?\\b|their))|\\bhere\\b(?!['’]s| (?:is|are))|\\b(?:previous|next|preceding|last) (?:example|section|step)s?\\b|" +
    "\\bth(?:is|ese) (?:document|guide|file|section|page|link|list|checklist|example|step|guideline|instruction|rule|director(?:y|ie)|folder)s?\\b|" +
    "\\b(?:described|mentioned|shown|noted) (?:earlier|later)\\b|\\bstep \\d",
  "i",
);

/** It points to another part of its document. */
export function pointsElsewhere(sentence: string): boolean {
  return elsewhere.test(maskCode(sentence));
}

const forward = anyOf(
  "following(?= \\w+s?[:.]|:|\\.)|the following|as follows|like (?:this|so)|these|this(?=:)|here(?:['’]s| is| are)|below",
);

/** It announces a list or some code. */
export function pointsForward(sentence: string): boolean {
  return forward.test(maskCode(sentence));
}

export function isCondition(text: string): boolean {
  return startsWith("if|when|whenever|before|after|for|in|on|while|during|unless|to|only").test(text);
}

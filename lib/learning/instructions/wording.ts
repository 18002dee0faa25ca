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
  "choose|consider|try|rely|trust|leverage|configure|access|clear|flag|suggest|recommend|require|reject|inject|cache|convert|parse|sanitize|escape|encode|catch|await|close|default|lead|assume|ignore|be|confirm|register|pin|bump|indent|separate|group|omit|refrain|remember|execute|focus|give|let";
const ADVERB = "(?:(?:please|also|only|just|heavily|strongly|then|first|finally|generally|important|note),?:? )*";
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
    "takes?|fails?|returns?|belongs?|stays?|means?|causes?|follows?|only|instead",
);

export function isImperative(sentence: string): boolean {
  const words = maskCode(sentence);
  return imperative.test(words) || afterCondition.test(words);
}

export function isDirective(sentence: string): boolean {
  return isImperative(sentence) || modal.test(maskCode(sentence));
}

/** "Build scripts" and "Test helpers" are not orders. */
const shortNounPhrase =
  /^(?:build|test|link|format|lint|log|import|export|name|document|commit|store|group|target|reference|mock)(?: \S+){1,4}$/i;

/** It orders or states something, unlike "Changed defaults in the settings." */
export function isClause(text: string): boolean {
  const afterLabel = text.replace(/^[^:]{1,60}?(?::| [-–—]) /, "");
  if (wordCount(text) < 2) return false;
  if (isDirective(text) || startsWith("no").test(text)) return true;
  if (isDirective(afterLabel) && !shortNounPhrase.test(afterLabel)) return true;
  return wordCount(text) > 2 && finiteVerb.test(maskCode(text).replace(/\([^()]*\)/g, ""));
}

/** Unlike "Web UI" or "`docs/` - Documentation". A full stop, length or another script earns the benefit of the doubt. */
export function isSentence(text: string): boolean {
  const words = wordCount(text);
  return (
    isClause(text) ||
    words > 12 ||
    (words > 1 && /(?<!etc)[.!。]$|[\u0370-\u1fff\u3040-\ud7af]/.test(text) && (words > 2 || !text.includes(":")))
  );
}

const subjectless = startsWith(
  "(?:located|used|defined|stored|written|based|generated|required|enabled|found|named|called|configured|managed) (?:in|by|for|on|with|at|as|to|via)|" +
    "in [^,]{1,80}, (?:can|must|should)|must be|should|can|cannot|is|are|has|(?:use|run|contain|provide|support|require|return|handle|include|exclude|live|implement|combine|create|allow|enable|define|extend|wrap|work)s(?! (?:are|is|must|should)\\b)|" +
    "(?:run|use) (?:for|when|with)|to (?:run|update|fix)(?=:| after)|(?:fix|solution|workaround|(?:\\w{1,40} )?causes?|symptoms?|problem|alternative|purpose|location|usage|pattern)(?=:)",
);

/** "Located in `e2e/`" and "Fix: rebuild" speak of whatever their heading names. */
export function lacksSubject(text: string): boolean {
  return subjectless.test(maskCode(text));
}

/** "If the module is internal" speaks of some module, for a purpose that only its heading names. */
export function assumesTopic(text: string): boolean {
  return /^(?:if|when) the (?:module|file|function|class|method|package|value|item|entry) (?:is|has)\b/i.test(text);
}

const THE_PROJECT = "(?:project|repo|repository|monorepo|codebase|code base|library|workspace|app|application)";
const backReference = startsWith(
  `(?:(?:note|remember)(?: that|[:,]) )?(?:this(?! ${THE_PROJECT}\\b| is an? )|that|these|those|it(?!(?:['’]s| is) (?:\\w+ ){1,3}(?:to|that)\\b)|its|they|their|such|both(?= (?:are|of|must|should|have))|here|there(?! (?:is|are)|['’]s)|` +
    "otherwise|neither(?! .* nor )|as (?:such|a result)|in (?:other words|short|particular)|of course|then|however|but|and|or|so|thus|hence|therefore|instead(?! of)|alternatively|similarly|likewise|again|next(?!\\.)|now|afterwards?|" +
    "for (?:example|instance)|e\\.g|i\\.e|if (?:so|not|yes|confirmed|no(?=[:,])|it|they|this|that)|in (?:this|that|these|those|such|which) (?:cases?|way|situations?)|" +
    "the (?:same|former|latter|rest|result|output|exception)|exceptions?(?=:| [-–—])|same|(?:all|each|any|none|one|some|most) of (?:these|them|those|which)|doing so|to do (?:so|this|that)|" +
    "(?:after|before|once|when|with|for|without) (?:this(?! (?:project|repo))|that|these|those|it|done|finished))",
);
const earlyPronoun = new RegExp(
  `^(?:[a-z'’]+,? ){1,3}?(?:it|them|(?:this|these|those)(?! ${THE_PROJECT}\\b|(?: \\w+){0,2}:))\\b(?!['’]s| (?:simple|short|small))`,
  "i",
);

const namedEarlier =
  /\b(?:this|these|those) (command|option|comment|file|script|pattern|approach|function|method|tool|flag|case|test|directory|folder|process|setting|limit|step|class|module|convention)(?:e?s)?\b(?!(?: \w+){0,3}:)/i;

const nothingNamed =
  /\bthis (?:means|includes|applies)\b|^(?:when|then)\b.*\bthe same \w+(?: \w+)?\.$|\bone\b.{0,500}\bthe other\b|\beither\b(?!.{0,500} or )|\bthat last\b|^not to be confused/i;

/** It goes on from the sentence before it. */
export function leansBack(sentence: string): boolean {
  const words = maskCode(sentence);
  if (backReference.test(words) || /^\([^()]*\)$/.test(words)) return true;
  const vague = namedEarlier.exec(words) ?? nothingNamed.exec(words);
  if (vague) {
    const before = words.slice(0, vague.index);
    const isNamed = vague[1] && before.toLowerCase().includes(vague[1].toLowerCase());
    // An earlier clause or name of the same sentence is what it refers to.
    if (!isNamed && !/CODE|[;:—–]| - |\b(?:because|as|since)\b/.test(before)) return true;
  }
  const start = earlyPronoun.exec(words)?.[0].slice(1);
  // In "Read code before changing it", the sentence has named the thing itself.
  return start !== undefined && !/CODE|\b(?:and|or|when|if|before|after|unless|where|as|that|until)\b/.test(start);
}

const elsewhere = new RegExp(
  "\\b(?:above|below)\\b(?! (?:\\d|CODE|the |an? |all\\b|each|every|its?\\b|their))|\\bhere\\b(?!['’]s| (?:is|are))|\\b(?:previous|next|preceding|last) (?:example|section|step)s?\\b|" +
    "\\bth(?:is|ese) (?:document|guide|section|page|link|list|example|guideline|instruction)s?\\b|" +
    "\\b(?:described|mentioned|shown|noted) (?:earlier|later)\\b|\\bstep \\d",
  "i",
);

/** It points to another part of its document. */
export function pointsElsewhere(sentence: string): boolean {
  return elsewhere.test(maskCode(sentence));
}

const forward = anyOf(
  "following(?= \\w+s?[:.]|:|\\.)|the following|as follows|like (?:this|so)|these|this(?=:| (?:check)?list)|here(?:['’]s| is| are)|below",
);

/** It announces a list or some code. */
export function pointsForward(sentence: string): boolean {
  return forward.test(maskCode(sentence));
}

export function isCondition(text: string): boolean {
  return startsWith("if|when|whenever|before|after|for|in|on|while|during|unless|to|only").test(text);
}

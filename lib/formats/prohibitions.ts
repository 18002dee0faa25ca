// Tells the headings and lead-ins that turn what stands below them into something not to do.

const NEGATION = "never|do ?not|don'?t|(?:must|should|shall|may|can) ?not|(?:must|should|ca)n'?t|avoid";
const BAN = "forbidden|prohibited|banned|disallowed|discouraged|not (?:allowed|permitted|recommended)";
/** These name a fault, so that "No tests" below them is the fault, and no rule. */
const FAULT = "anti[- ]?patterns?|mistakes|pitfalls|smells|red flags|bad|wrong|incorrect";
const OTHER =
  "do ?n[o']?t'?s|no-?nos|not to|prohibitions?|unacceptable|deprecated|off[- ]limits|out of scope|non-?goals";
const PROHIBITION = `${OTHER}|${NEGATION}|${BAN}|${FAULT}`;
const PERMISSION = "do'?s?|always|must|good|correct|right|allowed|permitted|required|recommended|prefer(?:red)?|use";
const FILLER =
  "do|use|this|these|that|the|following|below|any|of|it|ever|you|we|please|things?|what|to|is|are|strictly|common|practices?|patterns?|examples?";

const anyOf = (words: string, flags = "") => new RegExp(`\\b(?:${words})\\b`, flags);
const prohibition = anyOf(PROHIBITION);
const fault = anyOf(FAULT);
const prohibitionOrFiller = anyOf(`${PROHIBITION}|${FILLER}`, "g");
const JOINER = " ?(?:,|/|&|\\band\\b|\\bor\\b|\\bvs\\b\\.?|\\bversus\\b) ?";
const EITHER = `\\b(?:${PERMISSION}|patterns|practices|goals|to do)`;
const bothSides = new RegExp(
  `${EITHER}${JOINER}(?:(?:what|when|common) )?(?:${PROHIBITION})\\b|\\b(?:${OTHER}|${NEGATION}|${BAN}|${FAULT})${JOINER}(?:${PERMISSION})$`,
);
const permission = new RegExp(
  `^(?:(?:${PERMISSION})(?: (?:${FILLER}))*|best practices?|exceptions?|alternatives?|fix|solution|better|why|reason)(?::|$)` +
    "|^instead\\b(?! of)|^[^,;:.(—–]* instead\\W*$",
);
/** Only the main clause counts: "Commit code that does not build" forbids nothing by itself. */
const ownNegation = new RegExp(
  `^(?:(?:you|we|please) )?(?:${NEGATION})(?![\\w-])|^(?:${BAN}):` +
    `|^(?:(?!that |which |who )\\S+ ){1,2}(?:(?:must|should|shall) (?:not|never)|(?:is|are) (?:${BAN}))\\b`,
);
const laterProhibition = new RegExp(`,? (?:you )?(?:${PROHIBITION})\\b`, "i");
const crossMark = /[❌🚫⛔✗✘]/u;
const checkMark = /^[\s*_]*[✅✓✔]/u;
const MAX_READ_CHARACTERS = 300;

/** In lower case, without code, emphasis, numbering or signs. */
export function wordsOf(text: string): string {
  return text
    .slice(0, MAX_READ_CHARACTERS)
    .toLowerCase()
    .replace(/`[^`]*`/g, "code")
    .replace(/[‘’]/g, "'")
    .replace(/[*_]|[^\p{L}\p{N}\p{P}\s]/gu, "")
    .replace(/\s+/g, " ")
    .replace(/^\P{L}+|(?<![\s:.!])[\s:.!]+$/gu, "");
}

/** "Do's and don'ts" says nothing of any one rule. */
export function namesBothSides(label: string): boolean {
  return bothSides.test(wordsOf(label));
}

export function forbids(label: string): boolean {
  const words = wordsOf(label.slice(-MAX_READ_CHARACTERS));
  const isReminder = /\b(?:never|not|don'?t) forget\b/.test(words);
  return !namesBothSides(label) && !isReminder && (prohibition.test(words) || crossMark.test(label));
}

/** "Do", "Good" or "Use a queue instead", which a prohibition further up does not reach. */
export function permits(text: string): boolean {
  return checkMark.test(text) || (permission.test(wordsOf(text)) && !crossMark.test(text));
}

/** "Never do this" is no rule without what follows it, as "Never use eval" is. */
export function isBareProhibition(label: string): boolean {
  return forbids(label) && !/\p{L}/u.test(wordsOf(label).replace(prohibitionOrFiller, ""));
}

export function pointsToProhibitions(sentence: string): boolean {
  return isBareProhibition(sentence) || (forbids(sentence) && /\b(?:following|these|below)\b/i.test(sentence));
}

/** Whether `label` before the rule would negate it a second time. */
export function repeatsProhibition(label: string, rule: string): boolean {
  const afterBoldLabel = rule.replace(/^\*\*[^*]{1,80}(?::\*\*|\*\*:)/, "");
  return [rule, afterBoldLabel]
    .map(wordsOf)
    .some((words) => ownNegation.test(words) || (words.startsWith("no ") && !fault.test(wordsOf(label))));
}

/** The "in tests" of "In tests, never" or "Forbidden in tests", which a rule with its own negation still needs. */
export function conditionOf(label: string): string | undefined {
  const plain = label
    .slice(0, MAX_READ_CHARACTERS)
    .replace(/[*_]{2}/g, "")
    .replace(/(?<![\s:*_])[\s:*_]+$/, "");
  const start = /\b(?:in|on|for|when|while|during|if|unless|before|after)\b/i.exec(plain)?.index;
  if (start === undefined || (start > 0 && !isBareProhibition(plain.slice(0, start)))) return undefined;
  const end = start > 0 ? undefined : laterProhibition.exec(plain)?.index;
  return plain.slice(start, end).replace(/^./, (letter) => letter.toUpperCase());
}

/** "Never commit secrets" holds by itself, whatever stands below it. */
export function isWholeProhibition(label: string): boolean {
  return ownNegation.test(wordsOf(label)) && !pointsToProhibitions(label);
}

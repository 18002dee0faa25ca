// Reads a worded rule as the things that it is for and the things that it is against.
import { type Mention, readSentence } from "../../similarity/sentence.ts";
import { everywhere, pattern, VERB } from "./grammar.ts";
import { Masks } from "./masks.ts";

export interface Stances {
  /** The rule without its reason. */
  core: string;
  favoured: Mention[];
  rejected: Mention[];
  /** A clause has two negations, whose sum is guesswork. */
  isUnclear: boolean;
}

const reason = pattern`,? (?:because|since|so that|so (?=(?:they|it|we|you) (?:can|stay|stays|remain|remains)\b)|as (?=it|they)|otherwise)\b.*|[,;.] (?:it(?:'s)?|they(?:'re)?|that way|doing so)\b.*`;
const limit = /\b(?:unless|except|only|but|if|when|until|exempt|exceptions?|fine|ok|okay|allowed)\b/i;
const softener = everywhere(
  pattern`\b(?:usually|generally|typically|normally|(?:try|tend|aim|want) to|by convention|wher(?:ever|e) possible)\b,? ?`,
);
const clauseBreak = pattern`[;:]|\.(?: |$)| [-–—] |,? (?:and|but) (?=(?:we |you )?(?:not|never|always|don't|do not|use)\b)|, (?=(?:we|you|not|never|always|don't|do not|${VERB})\b)`;
const contrast = /\b(?:instead of|rather than|in place of)\b/i;
const preferring = /\b(?:prefer\w*|favou?r\w*)\b/i;

const usualForms: [RegExp, string][] = [
  [/^in (\S+(?: \S+)?),? (?:we |you |(?=always |never |not |use ))/i, "in $1 we "],
  [/^instead of ([^,]+), (.*?)\.?$/i, "$2 instead of $1"],
  [/\balphabetically\b/gi, "in alphabetical order"],
  [/\b(?:go(?:es)? through|(?:based|rely|relies) on)\b/gi, "use"],
  [/\b(?:write|send|print) (\w+(?: \w+)?) (?:to|into|in) (?:the )?logs?\b/gi, "log $1"],
  [/^no (?=\S+(?: \S+)?\.?$)/i, "never use "],
];

/** A reason that holds a limit is no mere reason, and stays. */
function coreOf(rule: string): string {
  const bare = rule.replace(reason, (found) => (limit.test(found) ? found : "")).replace(softener, "");
  return usualForms.reduce((text, [from, to]) => text.replace(from, to), bare);
}

export function stancesOf(rule: string): Stances {
  const masks = new Masks();
  const core = coreOf(masks.hideLiterals(rule.replaceAll("’", "'")));
  const stances: Stances = { core: masks.reveal(core), favoured: [], rejected: [], isUnclear: false };
  for (const clause of core.split(clauseBreak)) {
    const sides = clause.split(preferring.test(clause) && !contrast.test(clause) ? /\bover\b/ : contrast);
    let isNegated = false;
    for (const [index, side] of sides.entries()) {
      const { mentions, negations } = readSentence(masks.reveal(side));
      stances.isUnclear ||= negations > 1 || (index > 0 && (isNegated || negations > 0));
      isNegated = negations > 0;
      stances[isNegated || index > 0 ? "rejected" : "favoured"].push(...mentions);
    }
  }
  return stances;
}

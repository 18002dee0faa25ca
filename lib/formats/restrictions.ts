import { forbids, namesBothSides, permits, repeatsProhibition, wordsOf } from "./prohibitions.ts";

// Tells the headings and lead-ins without which an item would read as a plain order. One word is enough, since a
// label that is carried needlessly costs a few words, and one that is lost turns a rule into its opposite.

const anyOf = (words: string) => new RegExp(`\\b(?:${words})\\b`);

const consent = anyOf(
  "(?<!we )ask(?:s|ed|ing)?|approv\\w+|sign(?:ed)?[- ]?offs?|permissions?|consent|confirm(?:ation|ed)?|consult\\w*|escalat\\w+|authori[sz]ed|go-ahead|clearance|" +
    "(?:check(?: in)?|talk|speak|discuss\\w*|coordinate|agree|clear) (?:\\w+ )?(?:with|to|first)|(?<=\\w )first$|" +
    "(?:needs?|requires?|requiring|needing|get|gets|wait for) (?:\\S+ ){0,3}(?:review\\w*|discussion|rfc|issue|ok|okay|agreement|human|maintainer|owner|lead)s?|" +
    "(?:review|discussion|rfc) (?:is )?(?:required|needed)|human.in.the.loop|restrict\\w*|protected|reserved|gated|frozen|hands[- ]off|leave (?:\\w+ )?alone",
);
const negation = anyOf(
  "no|not|never|none|nothing|nobody|neither|nor|cannot|\\w+n't|wont(?:fix)?|dont|refrain|resist|stay away|steer clear|off the table|out of bounds|frown\\w*|stop|" +
    "refus\\w+|declin\\w+|den(?:y|ied)|den[yi]list\\w*|bl[oa]cklist\\w*|blocked|blockers?|ban|bans|exclu(?:ded|sions?)|outside|beyond|" +
    "un(?:supported|wanted|welcome|desir\\w+|safe|acceptable)|illegal|invalid|taboos?|avoid\\w+|forbid\\w*|prohibit\\w*|disallow\\w*|(?:be|get|gets|we) closed?",
);
const badness = anyOf(
  "anti[- ]?patterns?|mistakes?|pitfalls?|smells?|(?:red|yellow) (?:flag|line)s?|bad(?:ly)?|worse|worst|poor|wrong|harmful|evil|ugly|sins?|offen[cs]es?|violations?|" +
    "gotchas?|traps?|foot-?guns?|hazard\\w*|danger\\w*|risk[sy]?|destructive|irreversible|caution|careful|beware|warnings?|watch out|misuses?|abuses?|blunders?|" +
    "(?:common|frequent|typical|known) (?:errors|problems|failures)(?!.* (?:solutions|fixes))|failure modes|ways to (?:break|fail)|(?:what|that) breaks?|problematic|questionable|last resort|sparingly",
);
const condition = anyOf(
  "if|when|whenever|unless|until|before|after|while|during|^without|except|exceptions|in case|provided that|as long as|prior to|upon|^once|" +
    "optional(?:ly)?|allowed|permitted|^may|(?:you|agents?) (?:can|may)|ok to|okay to|safe to|emergenc\\w+",
);
const only = /\bonly\b/;
/** What stands below is not in force, so that even "Never" there is no rule. */
const standing = anyOf(
  "reject\\w+|deprecated|^legacy(?: \\w+)?$|abandoned|discarded|dropped|proposed|proposals?|planned|future|roadmap|ideas|wish ?list|to-?dos?|considered|myths?|misconceptions?",
);
const warningSign = /[⚠🚫❌⛔✗✘✖❎🛑🚷🙅👎☠💀🔴🟡🟠🚧✋❓🔒]|:(?:warning|x|no_entry\w{0,5}|stop_sign|-1|thumbsdown):/u;
const reminder = /\b(?:never|not|don'?t) forget\b/;

/** "Ask first", "Needs sign-off". */
export const asksConsent = (label: string) => consent.test(wordsOf(label));

/** It bars what stands below it, wants consent for it, or calls it bad. */
export function restricts(label: string): boolean {
  if (namesBothSides(label)) return false;
  const words = wordsOf(label).replace(reminder, "");
  return forbids(label) || warningSign.test(label) || [consent, negation, badness].some((kind) => kind.test(words));
}

/** What stands below it holds at some times only, or not yet. */
export function limits(label: string): boolean {
  const words = wordsOf(label);
  return !namesBothSides(label) && [condition, only, standing].some((kind) => kind.test(words));
}

export const qualifies = (label: string) => restricts(label) || limits(label);

/** The headings that must go with a rule, outermost first. */
export function qualifiersOf<T extends { text: string }>(rule: string, headings: T[]): T[] {
  return headings.filter(({ text }, index) => {
    // "Instead" below "Avoid", or "Always" below "Always, ask first, never".
    const isLifted = headings.slice(index + 1).some((inner) => permits(inner.text) && !limits(inner.text));
    if (forbids(text) && isLifted) return false;
    return limits(text) || (restricts(text) && !repeatsProhibition(text, rule) && !(forbids(text) && permits(rule)));
  });
}

// Takes from a rule what another writer of the same rule would have put differently, or left out.
import { negation, pattern, VERB } from "./grammar.ts";

/** "Use native methods" only repeats a ban on a library. A remedy that names something is a rule of its own. */
const afterBan = pattern`(?:[,;.]| [-–—]) (?:so )?(?:please |just |we )?(?:(?:use|prefer) (?:the )?(?:native|built-?in|standard) (?:methods|functions|equivalents?|alternatives?|ones)(?: instead)?
  |(?:never|don't|do not) (?:allow|do|use) (?:it|that|them))\.?$`;
const kindMust = pattern`^(?:all )?([a-z-]+(?: [a-z-]+)?) (?:should|must) (?=(?:always |never |not )?${VERB} )`;

/** Without a last clause that only says a ban again. */
export function withoutEcho(rule: string): string {
  const ban = rule.replace(afterBan, "");
  return negation.test(ban) && !/[,;]/.test(ban) ? ban : rule;
}

/** "Tests must use A" is "in tests, use A", but only the other rule can show that its subject is a place. */
export function withSubjectAsSetting(rule: string, other: string): string {
  const [opening, kind] = kindMust.exec(rule) ?? [];
  if (!opening || !` ${other.toLowerCase().replace(/[,.;]/g, " ")} `.includes(` in ${kind?.toLowerCase()} `))
    return rule;
  return `In ${kind?.toLowerCase()}, ${rule.slice(opening.length)}`;
}

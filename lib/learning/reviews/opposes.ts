import { compareStatements } from "../../similarity/compare.ts";
import type { Mention } from "../../similarity/sentence.ts";
import { exchangesRoles, isPadding, isSetting, lackedBy, wordsOf } from "./mentions.ts";
import { restates } from "./restates.ts";
import { type Stances, stancesOf } from "./stances.ts";

const substanceOf = (words: Mention[]) => words.filter((word) => !isSetting(word) && !isPadding(word));

/** "In tests" and "in production" never meet. A rule with no setting holds in all. */
function canMeet(one: Stances, other: Stances): boolean {
  const here = (one.rejected.some(isSetting) ? one.rejected : one.favoured).filter(isSetting);
  const there = other.favoured.filter(isSetting);
  return lackedBy(wordsOf(other), here).length === 0 || lackedBy(wordsOf(one), there).length === 0;
}

/** Whether `other` asks for all that `one` rejects. */
function rejects(one: Stances, other: Stances): boolean {
  const banned = substanceOf(one.rejected);
  const asked = substanceOf(other.favoured);
  if (banned.length === 0 || lackedBy(asked, banned).length > 0) return false;
  // What a rule is both for and against, it limits and does not reject.
  if (lackedBy(one.favoured, banned).length === 0 || lackedBy(other.rejected, banned).length === 0) return false;
  // "Indent with tabs" asks for tabs. "Close tabs" does not, nor "use fake timers" for timers.
  const isMeans = lackedBy(wordsOf(one), asked).every(
    ({ role }) => role !== "use" && asked.some((word) => word.role === "use"),
  );
  return isMeans && canMeet(one, other) && !exchangesRoles(one.rejected, other.favoured);
}

/** Whether two worded rules seem to ask for opposite things. It can be wrong, so it is only a hint to a reviewer. */
export function opposes(a: string, b: string): boolean {
  const one = stancesOf(a);
  const other = stancesOf(b);
  if (one.isUnclear || other.isUnclear || restates(a, b)) return false;
  const relation = compareStatements({ text: one.core, globs: [] }, { text: other.core, globs: [] });
  return relation === "contradiction" || rejects(one, other) || rejects(other, one);
}

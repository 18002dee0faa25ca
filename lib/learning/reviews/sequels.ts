// What the sentences around a rule add to it: its exceptions, its reason, and what to do instead.
import { hasNegation } from "../../text/negation.ts";
import { identifier, imperative, pattern, VERB } from "./grammar.ts";
import type { Masks } from "./masks.ts";
import { pointsOutside } from "./referents.ts";
import { statementIn } from "./statements.ts";

export const exception = pattern`^(?:unless|except|excluding|other than|(?:apart|aside) from|save for|with the exception|(?:well,? |at least,? )?(?:only|not) (?:if|when|in|for|on|inside)\b(?! (?:this|now)\b)|(?:but|however),? (?:not|only|in|for|if|when)\b)
  |^(?:in|for|inside) .* (?:is|are|it's) (?:fine|ok|okay|allowed)\b|\b(?:fine|ok|okay|allowed)\b.{0,300} though\b|\b(?:is|are|it's|that's|they're) (?:fine|ok|okay|allowed) (?:in|for|if|when)\b
  |\b(?:exceptions? (?:is|are|being|would be|to)|(?:is|are) (?:the |an |the only )?(?:exempt|exceptions?\b(?! (?:that|thrown))))|^(?:(?:the|one|only|sole) ){0,2}exceptions?:
  |^(?:this|that|it|the)(?: rule)? (?:(?:doesn't|does not) apply|only applies|applies only)\b|^\w+s (?:can|may)(?: \w+){0,3},? though\b`;
const thatRule = pattern`^(?:this|that|it)(?: rule)?(?= (?:(?:doesn't|does not) apply|only applies|applies only)\b)`;
const thatIsFine = pattern`^that(?='s | is )`;

const elaboration = pattern`^(?:instead(?! of$)|otherwise|that way|because|use \S+(?: \S+){0,5} instead
  |(?:it|they)(?:'s|'re| is| are| can| will| gets?)? (?:\S+ ){0,2}(?:\S*generated|overwritten|deprecated|slow|expensive|unsafe|hard|harder|easier|safer|faster|(?:break|leak|hide|keep|make|handle|add|block|cause|prevent|avoid)s?))\b`;
const thisReason = pattern`^(?:this|that) (?=way\b|(?:gives|keeps|makes|helps|avoids|prevents|ensures|allows|lets|breaks|bypasses|leaks|hides)\b)`;
const aboutThePatch = pattern`\b(?:should|could|would|might|looks?|seems?|was|were|did|now|currently|fine)\b`;
const remedy = pattern`^(?:(?:we )?always \w+|(?:we )?(?:use|prefer|go through)|(?:we )?${VERB} .* instead$)(?: |$)`;
const bannedVerb = /\b(?:never|not|don't) (\w+)/i;
const request = pattern`^(?:(?:would you mind|how about|what about|why not|we can|you can|this should|it should|should) )?
  (?:us(?:e|ing)|call(?:ing)?|go(?:ing)? through|switch(?:ing)?(?: this| it)? to|(?:replace|swap) (?:this|it|that) (?:with|for)|change (?:this|it|that) to)
  [ ]((?:(?:the|our|an?) )?(?:[\w-]+ )??[\w.()]+?(?: (?:helper|wrapper))?)(?: here)?(?: instead)?(?: here)?\??$`;
const offering = pattern`^(?:instead,? (?!of ))?(?:you (?:can|could|should) |we (?:should |(?:can|could) (?=.* instead$))|let's |try to |please |just )*`;
/** Asks for an edit of this patch, which says nothing about the next one. */
const oneOff = pattern`\?|\b(?:here|too|also|as well)\b|^(?:please )?(?:fix|remove|delete|drop|rename|revert|update|change|check|add(?! (?:an? )?new ))\b`;
const ownRemedy = /\binstead\b|[,;] (?:we |so )?(?:always|use|prefer)\b/i;

const standsAfter = (statement: string, text: string) =>
  !aboutThePatch.test(text) && !/[?:]$|URL\d/.test(text) && !pointsOutside(text, statement);
const anotherRule = /\b(?:always|never|must|should)\b/i;
/** How many sentences after a rule may still be its exception. */
const REACH = 3;

/** From the sentences after a rule, as written and made plain. Undefined if one cannot stand alone: then nor can the rule. */
export function exceptionsTo(statement: string, later: string[], plain: string[]): string[] | undefined {
  const found: string[] = [];
  for (const [at, sentence] of later.slice(0, REACH).entries()) {
    const text = plain[at] ?? "";
    if (exception.test(sentence) || exception.test(text)) {
      const worded = text.replace(thatRule, "the rule").replace(thatIsFine, "it");
      if (!worded || worded.includes("?") || pointsOutside(worded, statement)) return undefined;
      found.push(/^(?:but|however)\b/i.test(sentence) ? `but ${worded}` : worded);
    } else if (anotherRule.test(text) && !(at === 0 && sequel(statement, text))) break;
  }
  return found;
}

/** Whether a rule has a negation before its reason. */
function isBan(statement: string): boolean {
  return hasNegation(statement.split(/,? (?:because|since|so|as it)\b/)[0] ?? "");
}

/** What a neighbouring request, as in "could you use `a` here?", offers in place of what the rule bans. */
export function remedyIn(neighbour: string, statement: string, masks: Masks): string | undefined {
  const means = request.exec(neighbour)?.[1];
  const name = means && identifier.exec(means)?.[0];
  if (!name || !isBan(statement) || ownRemedy.test(statement) || pointsOutside(means, "")) return undefined;
  // A name that the ban has too is what is banned.
  return masks.reveal(statement).includes(masks.reveal(name)) ? undefined : `use ${means} instead`;
}

/** What a nearby sentence says to do in place of a ban. Any order counts if it follows the ban, given as `written`. */
export function alternativeIn(neighbour: string, statement: string, written?: string): string | undefined {
  if (!isBan(statement.split("(")[0] ?? "") || ownRemedy.test(statement) || exception.test(neighbour)) return undefined;
  const bare = neighbour.replace(offering, "").replace(/ for (?:this|that)$/, "");
  const found = statementIn(bare, false);
  const text = found && !found.isTail ? found.text : bare;
  const isWhole = text === found?.text || (text.split(" ").length > 3 && /\b(?:it|them)\b/.test(text));
  if (!isWhole || isBan(text.split(", ")[0] ?? "") || !standsAfter(statement, text)) return undefined;
  const isOrder = imperative.test(text.replace(/^only /i, ""));
  if (isOrder && /^instead,? (?!of )/i.test(neighbour)) return `instead, ${text}`;
  const follows = written !== undefined && !oneOff.test(written) && !oneOff.test(text);
  return remedy.test(text) || (isOrder && (follows || /\binstead\b/i.test(text))) ? text : undefined;
}

/** What the next sentence adds to a rule: its reason, or what to do instead. */
export function sequel(statement: string, next: string): string | undefined {
  const text = next.replace(thisReason, "doing so ").replace(/^doing so way\b/, "that way");
  // In "never throw strings. Throw an `Error`", the same verb shows that it is the remedy.
  const repeatsVerb = bannedVerb.exec(statement)?.[1]?.toLowerCase() === text.split(" ")[0]?.toLowerCase();
  const isRemedy = isBan(statement) && (remedy.test(text) || repeatsVerb);
  if (!elaboration.test(text) && text === next && !isRemedy) return undefined;
  return standsAfter(statement, text) ? text : undefined;
}

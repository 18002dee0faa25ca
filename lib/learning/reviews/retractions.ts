// Finds the sentences that their own comment retracts, disputes or only quotes.
import { DO_NOT } from "../../text/negation.ts";
import { anyOf, pattern } from "./grammar.ts";

const RULE = anyOf("rule convention policy guideline guidance advice practice standard requirement restriction ban");
const THAT = `(?:that|which|(?:that|this|the) (?:old )?${RULE})`;
const ENDED = anyOf(`
  dropped abandoned scrapped ditched retired relaxed lifted reversed repealed revoked removed changed replaced superseded
  killed deleted rid\\sof`);
const STALE = "(?:outdated|obsolete|stale|out of date|history|gone|dead|a myth|nonsense|silly|pointless|debatable)";

/** Retractions. They can only refer to earlier text, so they apply to all of the comment before them. */
const recanting = pattern`\b(?:(?:just|only|i'm|i am|was) (?:kidding|joking)|j/?k|(?:scratch|strike|disregard) (?:that|this|the above)|(?:ignore|forget|disregard) (?:me|my|what i|the above)
  |(?:ignore|forget) (?:that|this|it)(?= *(?:$|[.,;:!]))(?<!\b(?:to|can|never|not|don't|we|always) \w+ \w+)|never ?mind|nvm|i take (?:that|it) back|i (?:retract|withdraw)|i (?:was|am|stand) (?:wrong|mistaken|corrected)|i misremember\w*|my (?:bad|mistake)
  |on second thoughts?|said no ?one|(?:wrong|different|another) (?:repo|project)(?=[.,!]|$)|(?:was|is|'s) (?:just )?(?:a joke|sarcasm))\b
  |(?:^|[,;(–—-] ?)(?:kidding|joking|not|nope|lol,? no|yeah,? right|as if)[.!)]*$|^(?:kidding|joking|correction)\b|(?:^| )/s$
  |\b(?:actually|wait|oh|hmm+|well),? (?:no|nope)(?= *(?:$|[.,;:!–—-]| we\b))|\bno,? wait\b
  |\b(?:that|this|it|which)(?:'s| is| was| used to be) (?:the|our|an?) (?:old|former|previous|outdated|original) (?:${RULE}|way(?=[.,;]|$))\b
  |\b${ENDED} (?:that|this|the) ${RULE}\b|\b(?:that|this|the) ${RULE} (?:(?:is|was|has|been|got|since|now|long) ){0,3}(?:${ENDED}|${STALE}|no longer)\b
  |\b(?:that|this|it)(?:'s| is) (?:no longer|not|an? (?:bad|silly|stupid|dumb|pointless|terrible)) (?:(?:the|an?|our) )?${RULE}\b(?=$|[.,;!]| and| any)`;

/** Objections. They may refer to something else, so they apply only to the sentences just before. */
const disputing = pattern`\b(?:i|we) (?:\w+ )?(?:disagree|doubt|${DO_NOT} (?:agree|buy|believe))\b|\bi meant?\b(?! (?:that|if|it|this)\b)
  |\b${THAT}(?:'s| is| was| seems) (?:\w+ )?(?:${STALE}|wrong|false|(?:not|no longer) (?:\w+ )?(?:true|right|correct|the case|enforced))\b(?! (?:here|in this|for this)\b)
  |\b(?:that|it) (?:isn't|wasn't) (?:\w+ )?(?:true|the case|enforced)\b(?! here)|\b${THAT} (?:(?:has|was|got|been|since) ){0,3}(?:changed|dropped|relaxed|lifted)\b
  |\bno longer (?:true|the case|appl(?:y|ies)|holds?|enforced|do\b)|\b(?:not|(?:doesn't|${DO_NOT}|does not) (?:apply|hold|do (?:that|this|it|so))) any ?(?:more|longer)\b
  |\b(?:that|which) (?:was|used to be) (?:true|the case|before|then|back|how|until|(?:\w+ ){0,2}ago)\b|\b(?:we|it) used to(?=[.,;!]|$| anyway| at least)
  |\b(?:now|nowadays|these days),? (?:\w+ ){0,2}(?:\w+'s|\w+'re|is|are) (?:\w+ )?(?:fine|ok|okay|allowed)\b|\b(?:fine|ok|okay|allowed) (?:now|nowadays|these days)\b
  |\bwe(?:'ve| have)? (?:since )?(?:(?:stopped|quit|gave up(?: on)?|given up(?: on)?|dropped|abandoned) (?:doing |following |enforcing )?(?:that|it|this)\b)
  |\b(?:nobody|no one) (?:\w+ )?(?:follows|does|enforces|cares about) (?:that|it|this)\b|\bwe (?:${DO_NOT}|never) (?:\w+ )?(?:follow|enforce) (?:that|it|this)\b
  |\bor (?:do|did|don't|should|are) we(?: not)?\?|\bor (?:not|maybe not)[.?!]*$(?<=(?:^|[,–—-] )or [\w ]{3,9}[.?!]*)|, (?:or|well),? (?:at least|rather|we (?:did|used))\b|\bor so (?:i|they|the)\b|\bis (?:that|this) (?:still|really|even) (?:true|right|the case|(?:a|the|our) ${RULE})
  |\b(?:not sure|unsure|don't know|no idea|${DO_NOT} think|not convinced) (?:if |whether |that )?(?:that|it|this)(?:'s| is)? (?:still|true|right|holds|applies|a good ${RULE})\b
  |\bi(?:'m| am) not (?:so |really )?(?:sure|convinced)(?: (?:about|of) (?:that|it))?(?:,? though)?[.!]*$|\bi (?:may|might|could) be (?:wrong|mistaken)\b|\b(?:in theory|on paper|supposedly|allegedly)\b`;

/**
 * After "but" or "actually", news of a change retracts the rule. Otherwise it is the rule's reason: "We use A. We moved
 * off B."
 */
const superseding = pattern`(?:^|[,;–—-] | (?=but ))(?:actually|wait|well|but|however|though|although|sorry|oops|edit|update|then again)\b[^.]{0,40}
  \b(?:we(?:'ve| have)? (?:\w+ )?(?:moved|switched|migrated|stopped|dropped|changed|no longer)|(?:now|nowadays|these days),? we|we now|in practice|we (?:${DO_NOT}|do)(?=[.!]*$))\b
  |^(?:but |however,? )?(?:nowadays|these days|since then),? we\b|^we(?:'ve| have) since\b`;

/** Ways to take a rule back are endless, so a next sentence that opens as a correction counts as one, whatever it says. */
const correcting = pattern`^\(?(?:(?:oh|ah|ok|okay|but|sorry),? )?(?:actually|wait|well(?=,)|hm+|um+|oops|whoops|no(?=[,.!])|nope|(?:edit|update)(?=:)|then again|come to think|turns out|it turns out
  |or (?:rather|at least|we|so|maybe not)|at least (?:we|that|it|i)|except (?:that|we|nobody|no one|it's)|not really|in (?:practice|reality))\b
  |^(?:but|however|though|although|personally|honestly)\b[^.]{0,20}\bi (?:${DO_NOT}|never|hate|dislike)\b
  |^(?:that|this)(?:'s| is) what [^.]{1,40} (?:says?|said|claims?)\b`;

/** A project's own guide speaks for the project. Anyone else is only quoted. */
const hearsay = pattern`\b(?:i(?:'ve| have| was)? (?:been )?(?:heard|told(?! you)|thought|assumed)|(?:told|tells) (?:me|us)|rumou?r|apparently|reportedly
  |(?<=^|, )according to(?! [^,]{0,30}(?:contributing|guide|convention))
  |(?:docs|documentation|wiki|readme|blog|article|post|book|bot|people|folks|some|someone|they|he|she) (?:\w+ )?(?:says?|said|states?|claims?|insists?|argues?|thinks?|suggests?)
  |my (?:last|old|previous|former) (?:team|job|company|project)|(?:old|former|previous) (?:${RULE}|guide|docs|wiki)|(?:in the past|back then|historically|originally|previously|years ago)(?=,| we\b))\b`;
const seeksAssent = pattern`, (?:right|no|correct|don't we|do we|isn't it)\?$`;
const announcesDoubt = pattern`\b(?:myths?|outdated|obsolete|disagree|not sure|no longer|used to)\b`;

const NEARBY = 3;

/** For each sentence, whether the comment takes it back, disputes it, or only reports it. */
export function disowned(sentences: string[]): boolean[] {
  const lastRecanting = sentences.findLastIndex((sentence) => recanting.test(sentence));
  const disputes = sentences.map((sentence) => disputing.test(sentence) || superseding.test(sentence));
  return sentences.map((sentence, index) => {
    const before = sentences[index - 1] ?? "";
    return (
      index <= lastRecanting ||
      disputes.slice(index, index + NEARBY).includes(true) ||
      correcting.test(sentences[index + 1] ?? "") ||
      hearsay.test(sentence) ||
      seeksAssent.test(sentence) ||
      (before.endsWith(":") && (hearsay.test(before) || announcesDoubt.test(before)))
    );
  });
}

// English only: a comment in another language states no rule that Ibid can read.
import type { Work } from "../../base/work.ts";
import { DO_NOT } from "../../text/negation.ts";
import { wordList } from "../../text/words.ts";

/** A group that matches any of these words. */
export const anyOf = (words: string) => `(?:${wordList(words).join("|")})`;

const uncompiled: RegExp[] = [];

function registered(regexp: RegExp): RegExp {
  uncompiled.push(regexp);
  return regexp;
}

/** V8 compiles once for Latin-1 strings and once for others, and skips its bytecode stage from this length up. */
const samples = ["\n".repeat(1000), "…".repeat(1000)];

/** Compiles the classifier's patterns one by one. Otherwise the first long comment blocks while they all compile. */
export function* compilePatterns(): Work<void> {
  for (let regexp = uncompiled.pop(); regexp; regexp = uncompiled.pop()) {
    for (const sample of samples) sample.search(regexp);
    yield;
  }
}

/** A pattern that ignores case, written over as many lines as it needs. */
export function pattern(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return registered(new RegExp(String.raw(parts, ...values).replace(/\n\s*/g, ""), "i"));
}

export const everywhere = (once: RegExp) => registered(new RegExp(once, `${once.flags}g`));

export const VERB = anyOf(`
  accept access add aim align allow annotate append apply assert avoid await batch build bump cache call capitalize cast
  catch change check clean close commit compare convert copy cover create declare define delete depend deprecate describe
  disable document drop edit emit enable end ensure escape expand explain export expose extend extract favor favour fetch
  fix follow format generate give go group guard handle hard-?code hash hide implement import include indent initialize
  inject inline install introduce keep leave limit link list load lock log make mark match merge mock modify move name omit
  open order parse pass pin place prefer prefix put raise read record refactor regenerate register release rely remember
  remove rename replace require return reuse revert run sanitize send separate set skip sort specify spell split start
  stick stop store stub suffix switch test throw translate treat try update use validate verify wrap write`);

export const MODAL = `(?:should(?:n'?t)?|must(?:n't)?|shall|ought to|ha(?:ve|s) to|needs? to|(?:are|is) (?:supposed|required|expected|meant) to|may not|may only|cannot|can't|can only)`;

/** Verbs by which a sentence says how things are done. */
export const HABIT = anyOf(`
  go(?:es)? lives? belongs? uses? gets? needs? requires? takes? starts? ends? follows? stays? comes? returns? carr(?:y|ies)
  runs? ha(?:ve|s) stores? keeps? includes? prefers`);

/** A verb in the past tense. */
export const PAST = String.raw`(?:(?!(?:embed|shed|shred)\b)\w{2,}(?<!e)ed|agreed|${anyOf(`
  got gotten had did done was were been saw seen heard thought knew known made took went came ran wrote built found
  forgot gave kept left meant said sent spent told understood`)})`;

/** Opens a sentence that calls itself a rule, so that what follows is one whatever its verb. */
export const declaration = pattern`^(?:\S+ ){0,3}?(?:(?:by|per) convention|as a (?:general )?rule|around here
  |(?:our|the|team|project|house) (?:\w+ )?(?:convention|rule|policy|standard|style)(?: here| in this \w+)?(?: is (?:that|to)|(?: is)?:)
  |(?:it's|it is|we have) (?:an?|our|the) (?:\w+ )?(?:convention|rule|policy) (?:that|to)|convention(?: here| in this \w+)?:
  |in (?:this|our) (?:repo(?:sitory)?|project|code ?base)(?:,| we))(?= |,)`;

export const imperative = pattern`^(?:(?:always|never|only|just|${DO_NOT}) \w+|${VERB}\b(?! (?:is|are|was|should|must)\b))`;
export const finiteVerb = pattern`\b(?:is|are|isn't|aren't|will|can|do|does|don'?t|doesn't|always|never|${MODAL}|${HABIT})\b|\w's\b|\bwe(?:'\w+)? \w
  |^(?:every|each) (?:\S+ ){1,3}\w+s \S|^all (?:\S+ ){0,2}\w+s ${VERB} \S`;

/** Opens the words that limit a rule. They are never cut from it. */
export const limiting = pattern`^(?:unless|except|only|if|when(?:ever)?|where(?:ver)?|until|as long as|provided|other than|apart from|but|however|though|although|not|the (?:only |one |sole )?exceptions?)\b`;

/** A name from the code, in backticks or not. */
export const identifier = /\bCODE\d+Z\b|\b[a-z]+[A-Z]\w*|\b[A-Z][a-z]+[A-Z]\w*|\b[A-Za-z]+_\w+|\b\w{2,}\.[a-z]\w+/;

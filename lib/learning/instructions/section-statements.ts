import type { Work } from "../../base/work.ts";
import { forbids } from "../../formats/prohibitions.ts";
import { asksConsent, limits, qualifies, restricts } from "../../formats/restrictions.ts";
import { withSense } from "../../formats/rule-sense.ts";
import type { Genre } from "./genre.ts";
import { commandListOf, listOf, MAX_LIST_CHARACTERS } from "./lists.ts";
import type { Passage, Section } from "./outline.ts";
import { ownWordsOf } from "./own-words.ts";
import { maskCode, sentencesOf, wordCount } from "./plain-text.ts";
import { shellLinesOf } from "./shell-code.ts";
import type { Statement } from "./statement.ts";
import { isPlatitude } from "./substance.ts";
import { isLoneStep, namesProcedure, underHeadings } from "./under-headings.ts";
import {
  anyOf,
  assumesTopic,
  isClause,
  isCondition,
  isDirective,
  isSentence,
  lacksSubject,
  leansBack,
  pointsElsewhere,
  pointsForward,
} from "./wording.ts";

interface Found extends Statement {
  /** A list whose lead-in does not say what it is a list of. */
  needsTitle?: boolean;
}

const MAX_REPEATED_CHARACTERS = 200;
const MAX_STATEMENTS = 300;

const example =
  /^\P{L}*(?:(?:\w{1,40} ){0,2}examples?\b[^:`]{0,40}(?::|$)|for example|e\.g\.|sample\b[^:]{0,40}:|case \w{1,2}:)/iu;
const limiting = anyOf("if|when|whenever|before|after|for|unless|only|in|under|on");
const announcing =
  /^we\b|\b(?:rules|guidelines|conventions|principles|notes|tips|things|general|important|know|remember)\b/i;
const neutral = anyOf(
  "rules?|guidelines?|conventions?|principles?|notes?|tips|general|important|know|remember|consider|keep|follows?|do the following|" +
    "ensure|make sure|use[sd]?|prefer|expect\\w*|steps|practices|standards|requirements|checklist|style|overview|summary|prioriti[sz]e",
);

/** What a section says, each statement with the lead-in, condition or prohibition that it stands under. */
export function* statementsOf(section: Section, genre: Genre): Work<Statement[]> {
  const { headings } = section;
  const titles = headings.map(({ text }) => text);
  const passages = genre.passagesOf(section);
  const steps = passages.filter(({ marker }) => marker === "number");
  const procedure = genre.keepsDetail && steps.length > 1 && namesProcedure(headings) ? listOf(steps) : undefined;
  const isForbidden = titles.some((title) => forbids(title) || asksConsent(title));

  const statements: (Statement | undefined)[] = [];
  for (const passage of passages) {
    if (statements.length > MAX_STATEMENTS) break;
    if (procedure && passage === steps[0]) statements.push(underHeadings(procedure, headings, true));
    if (procedure && passage.marker === "number") continue;
    for (const found of yield* statementsIn(passage, genre)) {
      yield;
      const isCode = passage.text === "";
      const needsTitle =
        found.needsTitle ||
        (isCode ? found.text.startsWith("`") : lacksSubject(found.text) || assumesTopic(found.text));
      if (!genre.keepsDetail && steps.length > 1 && passage.marker === "number" && isLoneStep(found.text, headings))
        continue;
      if (!isForbidden && isPlatitude(found.text)) continue;
      if (isCode || isForbidden || isSentence(found.text) || genre.keepsPhrase(found.text, titles))
        statements.push(underHeadings(found, headings, needsTitle));
    }
  }
  return statements.filter((statement) => statement !== undefined).filter(({ text }) => genre.keepsFact(text, titles));
}

function* statementsIn(passage: Passage, genre: Genre): Work<Found[]> {
  yield;
  const { text, items, code } = passage;
  if (text === "") return code && genre.keepsDetail ? commandListOf(code) : [];
  // "Good:" above a sample of code.
  const isCaption = code !== undefined && items.length === 0 && wordCount(text) <= 2 && !shellLinesOf(code);
  if (example.test(text) || isCaption || genre.skipsPassage(text)) return [];
  const hasItems = items.some(({ marker }) => marker !== "none" || !code);
  const introduces = hasItems && (passage.isLeadIn || !isSentence(text));
  return yield* (introduces ? introducedBy : ruleWithDetails)(passage, genre);
}

/** What stands below a rule explains that rule, and says little without it. */
function* ruleWithDetails(passage: Passage, genre: Genre): Work<Found[]> {
  const rule = ownWordsOf(passage, genre);
  if (!rule || !genre.keepsDetail) return rule ? [rule] : [];
  const bullets = passage.items.filter(({ marker }) => marker !== "none");
  const details = listOf(bullets.filter(({ text }) => !example.test(text)));
  if (details && rule.text.length + details.text.length < MAX_LIST_CHARACTERS) return [ledBy(rule, details)];
  const found = [rule];
  if (rule.text.length > MAX_REPEATED_CHARACTERS) return found;
  for (const item of bullets.slice(0, MAX_STATEMENTS))
    for (const detail of yield* statementsIn(item, genre))
      if (isDirective(detail.text)) found.push(ledBy(rule, detail));
  return found;
}

function* introducedBy(passage: Passage, genre: Genre): Work<Found[]> {
  const { text, range, items } = passage;
  const sentences = sentencesOf(text);
  const last = sentences.at(-1) ?? "";
  const isBound = (words: string) =>
    leansBack(words.replace(/\b(?:these|here|this(?=:| (?:check)?list| order))\b/gi, "the"));
  // "Some changes need approval. The list:"
  const isOne = isBound(last) || (!isDirective(last) && !qualifies(last) && asksConsent(sentences.at(-2) ?? ""));
  const lead = { text: (isOne ? text : last).replace(/ below\b/, ""), ranges: [range] };
  const before = !isOne && ownWordsOf({ ...passage, code: undefined, text: sentences.slice(0, -1).join(" ") }, genre);
  const found: Found[] = before ? [before] : [];
  const isUsable = genre.allowsSentence(lead.text) && !isBound(lead.text) && !pointsElsewhere(lead.text);

  const bullets = items.filter(({ marker }) => marker !== "none");
  const areRules = bullets.every((item) => item.marker === "bullet" && (isClause(item.text) || item.items.length > 0));
  const hasException = bullets.some((item) => /\bexceptions?:/i.test(item.text));
  const list = (areRules && !hasException) || !isUsable ? undefined : listOf(bullets);
  if (list && genre.keepsList(lead.text, list.text)) {
    const needsTitle =
      wordCount(lead.text) < 7 &&
      !isDirective(lead.text) &&
      !isCondition(lead.text) &&
      !forbids(lead.text) &&
      !list.text.startsWith("(1)");
    return [...found, { ...ledBy(lead, list), needsTitle }];
  }

  const carried = carriedWordsOf(lead.text);
  if (carried !== "" && !isUsable) return found;
  for (const item of items.slice(0, MAX_STATEMENTS))
    for (const statement of yield* statementsIn(item, genre)) {
      const isWhole =
        carried === ""
          ? isSentence(statement.text)
          : isClause(statement.text) || forbids(carried) || asksConsent(carried);
      if (isWhole) found.push(carried === "" ? statement : ledBy({ ...lead, text: carried }, statement));
    }
  return found;
}

/** What each rule below a lead-in needs of it: nothing if it only announces them, and no more than its condition. */
function carriedWordsOf(leadIn: string): string {
  const words = maskCode(leadIn).replace(/ (?:that will|to make|to help) .*| in mind\b/, "");
  if (/^(?:please )?do:$/i.test(leadIn)) return "";
  if (restricts(leadIn) || !(pointsForward(words) || announcing.test(words))) return leadIn;
  const isLimited = /^(?:we|some|here)\b/i.test(words)
    ? anyOf("if|when|before|after").test(words)
    : limiting.test(words);
  // A lead-in is left off only if it is known to be neutral, since there is no end of ways to disapprove.
  if (!neutral.test(words) && !isCondition(leadIn)) return leadIn;
  const isOnlyAdvice = /\bto (?:consider|keep|know|remember)\b/i.test(words);
  if (!isLimited && (isOnlyAdvice || !limits(words)) && !words.includes("CODE")) return "";
  const filler = /, (?=[^,`]*$)[^,`]*\b(?:following|these|this)\b[^,`]*/.exec(leadIn);
  return filler && isCondition(leadIn) && !/\b(?:only|unless|except|if)\b/i.test(filler[0])
    ? leadIn.slice(0, filler.index)
    : leadIn;
}

function ledBy(lead: Statement, rest: Statement): Statement {
  const label = `${lead.text.replace(/[.:,]$/, "")}:`;
  const isWholeRule = /[.!]$/.test(lead.text) && !pointsForward(lead.text) && wordCount(lead.text) > 3;
  const parent = { isBullet: false, own: label, text: label };
  const text =
    isWholeRule && !forbids(lead.text) && !asksConsent(sentencesOf(lead.text).at(-1) ?? "")
      ? `${lead.text} ${rest.text}`
      : withSense(rest.text, parent, []);
  return { text, ranges: text === rest.text ? rest.ranges : [...lead.ranges, ...rest.ranges] };
}

import type { Work } from "../../base/work.ts";
import type { LineRange } from "../../domain/citation.ts";
import { forbids, namesBothSides, permits } from "../../formats/prohibitions.ts";
import { withSense } from "../../formats/rule-sense.ts";
import type { Passage, Section } from "./outline.ts";
import { type Genre, ownWordsOf } from "./own-words.ts";
import { asCode, maskCode, sentencesOf, wordCount } from "./plain-text.ts";
import { shellLinesOf } from "./shell-code.ts";
import {
  anyOf,
  isCondition,
  isDirective,
  isSentence,
  leansBack,
  pointsElsewhere,
  pointsForward,
  startsWith,
} from "./wording.ts";

/** Words that stand alone, and the lines that they were taken from. */
export interface Statement {
  text: string;
  ranges: LineRange[];
}

const MAX_LIST_CHARACTERS = 700;
const MAX_LIST_ITEMS = 15;

const example = /^\P{L}*(?:(?:\w+ ){0,2}examples?\b[^:]{0,40}(?::|$)|for example|e\.g\.|sample\b|case \w{1,2}:)/iu;
const task = startsWith(
  "how to|(?:add|creat|writ|updat|modify|chang|remov|mak|implement|debugg|review|work|upgrad|migrat|deprecat|releas)ing \\S+",
);
const area =
  /^(?:CODE|\S+\/\S*|(?:front|back)[- ]?end|python|rust|go|typescript|javascript|java|ruby|swift|kotlin|css|sql|ios|android|windows|macos|linux)$/i;
const subjectless = startsWith(
  "(?:located|used|defined|stored|written|based|generated|required|enabled|found|named|called|configured|managed) (?:in|by|for|on|with|at|as|to|via)|" +
    "must|should|can|cannot|is|are|has|uses|runs|contains|provides|supports|requires|returns|handles|includes|lives|implements|run with|use (?:for|when|with)",
);

/** What a section says, each statement with the lead-in, condition or prohibition that it stands under. */
export function* statementsOf({ headings, passages }: Section, genre: Genre): Work<Statement[]> {
  const nearest = headings.at(-1);
  const label = nearest?.text.replace(/^(?:\P{L}{0,6}|Step \d+\W+)(?<!`)(?=[\p{L}`])|:$/gu, "") ?? "";
  const limiting = headings.findLast(({ text }) => isCondition(text) || task.test(text) || area.test(maskCode(text)));
  const titled = (statement: Statement, heading = nearest): Statement => {
    const words = heading === nearest ? label : (heading?.text.replace(/:$/, "") ?? "");
    if (!heading || statement.text.includes(`${words}:`) || namesBothSides(words)) return statement;
    const range = { start: heading.line, end: heading.line };
    return { text: `${words}: ${statement.text}`, ranges: [range, ...statement.ranges] };
  };

  const found: Statement[] = [];
  const steps = passages.filter(({ marker }) => marker === "number");
  const isProcedure =
    task.test(label) || isCondition(label) || anyOf("steps|workflow|process|setup|order|flow").test(label);
  const procedure = isProcedure && steps.length > 1 && genre.keepsLists ? listOf(steps) : undefined;
  if (procedure) found.push(titled(procedure));
  for (const passage of passages) {
    if (procedure && passage.marker === "number") continue;
    for (const statement of yield* statementsIn(passage, genre)) {
      const needsHeading = passage.text === "" ? statement.text.startsWith("`") : subjectless.test(statement.text);
      const isWhole =
        isSentence(statement.text) ||
        genre.keepsPhrase(
          statement.text,
          headings.map(({ text }) => text),
        );
      const isForbidden = headings.some(({ text }) => forbids(text));
      if ((needsHeading && !nearest) || !(isWhole || isForbidden || passage.text === "")) continue;
      const text = withSense(
        statement.text,
        undefined,
        headings.filter((heading) => isDeciding(heading.text)),
      );
      const ruling = text === statement.text ? undefined : headings.findLast((heading) => forbids(heading.text));
      const ranges = ruling ? [{ start: ruling.line, end: ruling.line }, ...statement.ranges] : statement.ranges;
      const wantsTitle = needsHeading || (!ruling && nearest?.text.endsWith(":") && !isDirective(text));
      found.push(wantsTitle || limiting ? titled({ text, ranges }, wantsTitle ? nearest : limiting) : { text, ranges });
    }
  }
  return found.toSorted((a, b) => (a.ranges.at(-1)?.start ?? 0) - (b.ranges.at(-1)?.start ?? 0));
}

const isDeciding = (heading: string) => forbids(heading) || permits(heading) || namesBothSides(heading);

function* statementsIn(passage: Passage, genre: Genre): Work<Statement[]> {
  yield;
  const { text, items, range } = passage;
  if (text === "") return genre.keepsLists ? commandsIn(passage) : [];
  if (example.test(maskCode(text)) || genre.skipsLabel(text)) return [];
  const listed = items.filter(({ marker }) => marker !== "none");
  const isLabel = listed.length > 0 && !isSentence(text);
  if (items.length === 0 || !(passage.isLeadIn || isLabel)) {
    const own = ownWordsOf(passage, genre);
    if (!own) return [];
    // What stands below a rule explains that rule, and says little without it.
    const details = genre.keepsLists && listed.length > 0 ? listOf(listed) : undefined;
    if (details && own.text.length + details.text.length < MAX_LIST_CHARACTERS) return [ledBy(own, details)];
    const below: Statement[] = [];
    if (genre.keepsLists && own.text.length < 200)
      for (const item of listed)
        below.push(...(yield* statementsIn(item, genre)).filter(({ text }) => isDirective(text)));
    return [own, ...below.map((statement) => ledBy(own, statement))];
  }

  const sentences = sentencesOf(text);
  const last = sentences.at(-1) ?? "";
  const lead = { text: leansBack(last) ? text : last, ranges: [range] };
  const before =
    lead.text === text ? undefined : ownWordsOf({ ...passage, text: sentences.slice(0, -1).join(" ") }, genre);
  const found = before ? [before] : [];
  const words = lead.text.replace(/\b(?:these|this|below)\b/gi, "the");
  if (!genre.allows(lead.text) || leansBack(words) || pointsElsewhere(words)) return found;

  const areRules = listed.every((item) => item.marker === "bullet" && (isSentence(item.text) || item.items.length > 0));
  const whole = areRules || listed.length === 0 ? undefined : listOf(listed);
  if (whole && genre.keepsList(lead.text, whole.text)) return [...found, ledBy(lead, whole)];
  // A lead-in that only announces rules adds nothing to any of them.
  const isIdle =
    !forbids(lead.text) &&
    !anyOf("if|when|before|after|for|unless|only|to|in").test(lead.text.replace(/.* that will .*/, "")) &&
    (pointsForward(lead.text) ||
      anyOf("rules|guidelines|conventions|principles|notes|tips|general|important").test(lead.text));
  for (const item of items)
    for (const statement of yield* statementsIn(item, genre)) {
      if (!isSentence(statement.text) && !forbids(lead.text)) continue;
      found.push(isIdle && !subjectless.test(statement.text) ? statement : ledBy(lead, statement));
    }
  return found;
}

function ledBy(lead: Statement, rest: Statement): Statement {
  const label = `${lead.text.replace(/[.:,]$/, "")}:`;
  const isWholeRule = /[.!]$/.test(lead.text) && !pointsForward(lead.text) && wordCount(lead.text) > 3;
  const parent = { isBullet: false, own: label, text: label };
  const text = isWholeRule && !forbids(lead.text) ? `${lead.text} ${rest.text}` : withSense(rest.text, parent, []);
  return { text, ranges: text === rest.text ? rest.ranges : [...lead.ranges, ...rest.ranges] };
}

/** Steps, or items that are no sentences, as one statement. A list that is not whole would mislead, so it is all or none. */
function listOf(items: Passage[], depth = 0): Statement | undefined {
  if (items.length > MAX_LIST_ITEMS || depth > 1) return undefined;
  const parts: string[] = [];
  let end = 0;
  for (const [index, { text, marker, items: below, code, range }] of items.entries()) {
    const inner = below.length > 0 ? listOf(below, depth + 1) : null;
    const commands = code && shellLinesOf(code)?.map(({ command }) => asCode(command));
    if (text === "" || inner === undefined || pointsElsewhere(text) || (text.endsWith(":") && !inner && !commands))
      return undefined;
    const rest = [commands?.join(", "), inner && `(${inner.text.replace(/\.$/, "")})`].filter(Boolean).join(" ");
    parts.push(`${marker === "number" ? `(${index + 1}) ` : ""}${text.replace(/[.;,]$/, "")} ${rest}`.trim());
    end = Math.max(range.end, commands ? (code?.range.end ?? 0) : 0, inner?.ranges[0]?.end ?? 0);
  }
  const text = `${parts.join("; ")}.`;
  return text.length > MAX_LIST_CHARACTERS
    ? undefined
    : { text, ranges: [{ start: items[0]?.range.start ?? end, end }] };
}

/** A block of commands, each with the comment that says what it is for. */
function commandsIn({ code }: Passage): Statement[] {
  const lines = (code && shellLinesOf(code)) ?? [];
  if (!code || lines.some(({ comment = "" }) => forbids(comment) || /^\d/.test(comment))) return [];
  if (lines.length > 0 && lines.length <= 3 && lines.every(({ comment }) => !comment))
    return [{ text: lines.map(({ command }) => asCode(command)).join(", "), ranges: [code.range] }];
  return lines.flatMap(({ command, comment, start, end }, index) => {
    const next = lines[index + 1];
    const goesOn = next && !next.comment && next.start === end + 1;
    if (!comment || goesOn || leansBack(comment)) return [];
    const purpose = comment.replace(/[.:]$/, "").replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase());
    return [{ text: `${purpose}: ${asCode(command)}`, ranges: [{ start, end }] }];
  });
}

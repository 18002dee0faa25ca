import { forbids, namesBothSides, permits } from "../../formats/prohibitions.ts";
import { qualifiersOf } from "../../formats/restrictions.ts";
import { withSense } from "../../formats/rule-sense.ts";
import type { Section } from "./outline.ts";
import { maskCode } from "./plain-text.ts";
import { namesCommand } from "./shell-code.ts";
import type { Statement } from "./statement.ts";
import { hasStackedLabels, leadingLabelOf } from "./substance.ts";
import { anyOf, isCondition, isDirective, lacksSubject, startsWith } from "./wording.ts";

// A heading is usually just a subject. It goes into a statement's words only where they would mislead without it.

type Headings = Section["headings"];

export const IN_REVIEW = "In code review: ";

const task = startsWith(
  "how to|\\w{2,40}ing (?:an?|the|new)|contributing (?!to\\b|guid)\\w+ \\w+|" +
    "(?:add|creat|writ|updat|modify|chang|remov|implement|fix|upgrad|migrat|deprecat|releas)ing (?!code$)\\w+",
);
const area =
  /^(?:\S+\/|(?:front|back)[- ]?end|python|rust|go|typescript|javascript|java|ruby|swift|kotlin|css|sql|ios|android|windows|macos|linux)$/i;
const review = /\b(?:code|pr|pull request) review(?:ers?|s|ing)?\b|^review(?:ing)? (?:guide|instructions)/i;
const sendingIn = anyOf("pull requests?|prs?|commits?|patch(?:es)?|changes?|contribute|contributions?");
const procedure = anyOf("steps|workflow|process|setup|order|flow");
/** A longer statement tends to say for itself what it is about. */
const MAX_VAGUE_CHARACTERS = 120;

/** It says no more than that commands follow. */
const idleLabel = /^(?:(?:suggested|useful|common|recommended|available|handy|other|key|main) )?commands: /i;

const isArea = (label: string) => maskCode(label) === "CODE" || area.test(label);
const labelOf = (heading: string) => heading.replace(/^(?:Step \d+\W+|[^\p{L}`."“]+|\d[\d.]* )|:$/gu, "");

export const isForReviewers = (heading: string) => review.test(heading) && !/ and |&/.test(heading.replace(/\(.*/, ""));

/** Whether the numbered items below a heading are steps, rather than rules that happen to be counted. */
export function namesProcedure(headings: Headings): boolean {
  const label = labelOf(headings.at(-1)?.text ?? "");
  return task.test(label) || isCondition(label) || procedure.test(label);
}

/** One step of a task would pass for all of it. Those of sending a change in are rules, each by itself. */
export function isLoneStep(text: string, headings: Headings): boolean {
  const label = labelOf(headings.at(-1)?.text ?? "");
  return text.length <= MAX_VAGUE_CHARACTERS && task.test(label) && !sendingIn.test(label);
}

/** Undefined if it needs a heading and has none, or is only a row of labels with them. */
export function underHeadings(statement: Statement, headings: Headings, needsTitle: boolean): Statement | undefined {
  // Below the heading that names a problem, its remedy needs no label.
  const own = needsTitle ? statement.text.replace(/^(?:fix|solution): /i, "").replace(idleLabel, "") : statement.text;
  const nearest = headings.at(-1);
  if (needsTitle && !nearest) return undefined;
  const sides = headings.filter(({ text }) => forbids(text) || permits(text) || namesBothSides(text));
  const qualifiers = qualifiersOf(own, headings);
  // Where a prohibition is not repeated, its condition is still needed.
  let text = qualifiers.some((heading) => sides.includes(heading)) ? own : withSense(own, undefined, sides);
  const used = text === own ? [] : sides.slice(-1);

  const isVague = own.length <= MAX_VAGUE_CHARACTERS && !isCondition(own);
  const titles = headings.filter((heading, index) => {
    const label = labelOf(heading.text);
    if (qualifiers.includes(heading) || used.includes(heading) || namesBothSides(label) || forbids(label)) return false;
    if (isCondition(label) || (isArea(label) && !own.includes("`"))) return true;
    if (/\bcommit messages?\b/i.test(label) && !/\bcommit/i.test(own)) return true;
    // "Likely causes:" belongs to the heading above it.
    if (heading !== nearest) return index === headings.length - 2 && lacksSubject(nearest?.text ?? "");
    // A label of its own already says what a list of commands is.
    if (leadingLabelOf(own) && !lacksSubject(own) && namesCommand(own)) return false;
    const isLeadIn = heading.text.endsWith(":") && !isDirective(own) && !/^[^:]{1,40}(?::| [-–—]) /.test(own);
    return needsTitle || isLeadIn || lacksSubject(heading.text) || (isVague && task.test(label));
  });
  const topics = titles.slice(-2).map((heading) => `${labelOf(heading.text)}: `);
  if (hasStackedLabels(topics.join("") + text)) return undefined;
  const carried = [...qualifiers, ...titles.slice(-2)];
  for (const heading of headings.filter((above) => carried.includes(above)).toReversed()) {
    // A sign may be all that marks a heading as a warning.
    const label = qualifiers.includes(heading)
      ? heading.text.replace(/^\d[\d.)]* |[:.!]$/g, "")
      : labelOf(heading.text);
    text = `${label}: ${text}`;
    used.push(heading);
  }

  // "Flag any use of `eval`" is addressed to a reviewer, whereas a command is the same for everyone.
  const forReviewers = headings.find(({ text }) => isForReviewers(text));
  if (forReviewers && !used.includes(forReviewers) && !/\breview/i.test(own) && !namesCommand(own))
    text = IN_REVIEW + text;
  if (text.startsWith(IN_REVIEW) && hasStackedLabels(text)) return undefined;
  return { text, ranges: [...used.map(({ line }) => ({ start: line, end: line })), ...statement.ranges] };
}

import { BOLD_LEVEL, boldTextOf } from "./markdown-blocks.ts";
import {
  conditionOf,
  forbids,
  isWholeProhibition,
  namesBothSides,
  permits,
  pointsToProhibitions,
  repeatsProhibition,
} from "./prohibitions.ts";
import { qualifiersOf } from "./restrictions.ts";

// A rule is recalled alone, so it must carry what the lines above it said of it.

export interface Heading {
  level: number;
  text: string;
}

export interface Parent {
  isBullet: boolean;
  /** As it was written. */
  own: string;
  /** With what it took from above. */
  text: string;
}

const endsInColon = (text: string) => /:[*_]{0,2}$/.test(text);

/** It only introduces the bullets below it, and is no rule itself. */
export function isLeadIn({ isBullet, own }: Parent): boolean {
  const isLabel = isBullet && boldTextOf(own) !== undefined && !isWholeProhibition(own);
  return endsInColon(own) || isLabel || pointsToProhibitions(own) || (permits(own) && !own.includes(" "));
}

/** `headings` are those that the rule stands under, outermost first. */
export function withSense(rule: string, parent: Parent | undefined, headings: Heading[]): string {
  if (parent && isLeadIn(parent)) return ledBy(parent.text, rule, true);
  if (parent?.isBullet && forbids(parent.text)) return ledBy(parent.text, rule, false);
  const nearest = headings.at(-1);
  const led =
    nearest?.level === BOLD_LEVEL &&
    endsInColon(nearest.text) &&
    !forbids(nearest.text) &&
    !namesBothSides(nearest.text)
      ? joined(nearest.text, rule)
      : rule;
  const deciding = headings.findLast(({ text }) => forbids(text) || permits(text) || namesBothSides(text));
  return deciding && forbids(deciding.text) ? ledBy(deciding.text, led, false) : led;
}

/** With each heading that restricts or limits it, and that it does not name yet. */
export function withQualifiers(rule: string, headings: Heading[]): string {
  const missing = qualifiersOf(rule, headings).filter(({ text }) => !forbids(text) && !rule.includes(text));
  return missing.reduceRight((text, heading) => joined(heading.text, text), rule);
}

/** A lead-in is not stored, so whatever else it says must go with the rule. */
function ledBy(label: string, rule: string, isOnlyHere: boolean): string {
  if (namesBothSides(label)) return rule;
  if (!forbids(label)) return joined(label, rule);
  if (!permits(rule) && !repeatsProhibition(label, rule)) return joined(label, rule);
  const kept = conditionOf(label) ?? (isOnlyHere && isWholeProhibition(label) ? label : undefined);
  return kept ? joined(kept, rule) : rule;
}

function joined(label: string, rule: string): string {
  const words = boldTextOf(label) ?? label;
  return endsInColon(words) ? `${words} ${rule}` : `${words.replace(/[.!]$/, "")}: ${rule}`;
}

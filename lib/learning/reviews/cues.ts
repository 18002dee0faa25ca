import { MODAL, pattern, VERB } from "./grammar.ts";
import type { Reading } from "./reading.ts";
import { remarkCues } from "./remark-cues.ts";
import { ruleCues } from "./rule-cues.ts";

const cues = { ...ruleCues, ...remarkCues };

const BIAS = "bias";
/** The feature of a sentence that neither asks, forbids nor tells of a habit. */
const DESCRIBES = "describes";
const ruleForms =
  `habitualWe practisingWe weDoNot alwaysOrNever prohibition preference kindDoes kindAlways alwaysDone anyOneMust
  generatedFile declared demandingWe everyOneDoes onlyOneMay backed imperative`.split(/\s+/);
const obliging = pattern`\b${MODAL}\b|^(?:for|in|when(?:ever)?|to|if) [^,]+, ${VERB}\b|\b(?:better|best|practice|convention) to\b|\b(?:guide|policy|convention) requires\b`;

export const priors: Record<string, number> = {
  [BIAS]: -1.25,
  [DESCRIBES]: -2,
  ...Object.fromEntries(Object.entries(cues).map(([name, { prior }]) => [name, prior])),
};

/** The names of the cues that fire. */
export function cuesOf(reading: Reading): string[] {
  const fired = Object.keys(cues).filter((name) => cues[name]?.test(reading));
  if (!ruleForms.some((form) => fired.includes(form)) && !obliging.test(reading.statement)) fired.push(DESCRIBES);
  return [BIAS, ...fired];
}

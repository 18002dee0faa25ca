import type { z } from "zod";
import type { backfillView, signals, suggestion } from "./learning-responses.ts";

/** The `writtenBy` of a learned fact, until a person edits it. No token can write under this name. */
export const LEARNER = "ibid";

/** The `source.agent` of each kind of learned fact. */
export const learnedSources = {
  review: "pull-request",
  instructions: "instruction-file",
  contributing: "contributing-guide",
  commands: "build-file",
  history: "history",
} as const;

export type LearnedKind = keyof typeof learnedSources;

/** The kinds that are blocks of a file, word for word. */
export const ruleKinds = ["instructions", "contributing"] as const satisfies LearnedKind[];

export const fileKinds = [...ruleKinds, "commands"] as const satisfies LearnedKind[];

interface Written {
  writtenBy: string;
  sourceAgent: string | null;
}

/** Whether a fact was learned in one of these ways, and its text has not been edited since. */
export function isAsLearned({ writtenBy, sourceAgent }: Written, ...kinds: LearnedKind[]): boolean {
  return writtenBy === LEARNER && kinds.some((kind) => learnedSources[kind] === sourceAgent);
}

export const pullOutcomes = ["open", "merged", "abandoned"] as const;

export type Signals = z.output<typeof signals>;

/** What each signal adds to the log-odds of the words alone. They are reasoned, not fitted: no data set has them. */
const weights = { linesChanged: 0.8, merged: 0.4, mergedUnheeded: -0.4, abandoned: -0.8, furtherWriter: 1.5 };

/** From 0 to 1, for a suggestion that was learned from these comments. */
export function confidenceOf(
  reviewComments: (Omit<Signals, "pullNumber"> & { score: number; authorId: bigint })[],
): number {
  const odds = reviewComments.map(({ score, outcome, linesChanged }) => {
    const words = Math.min(0.98, Math.max(0.02, score));
    const ending = { open: 0, abandoned: weights.abandoned, merged: weights.merged }[outcome];
    const isUnheeded = outcome === "merged" && linesChanged === false;
    return (
      Math.log(words / (1 - words)) +
      (linesChanged ? weights.linesChanged : 0) +
      (isUnheeded ? weights.mergedUnheeded : ending)
    );
  });
  const writers = new Set(reviewComments.map(({ authorId }) => authorId)).size;
  return 1 / (1 + Math.exp(-(Math.max(...odds) + (writers - 1) * weights.furtherWriter)));
}

export type Suggestion = z.output<typeof suggestion>;

export const backfillStates = ["none", "running", "paused", "done", "failed"] as const;

export type BackfillView = z.output<typeof backfillView>;

/** A file, or the rules from a line on, that Ibid did not learn. */
export type LeftOut = { path: string; line?: number; why: string };

/** An import in an instruction file, such as `@docs/style.md`. */
export const importMention = /(?<!\S)@([\w./-]{1,200}\.(?:mdc?|txt|rst))(?![\w/-])/g;

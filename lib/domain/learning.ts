import type { MemoryView } from "./memory.ts";

/** Stands as the writer of what Ibid learned by itself, until a person edits it. No token can write under this name. */
export const LEARNER = "ibid";

/** The `source.agent` of each kind of learnedFact. */
export const learnedSources = {
  review: "pull-request",
  instructions: "instruction-file",
  contributing: "contributing-guide",
  commands: "build-file",
  history: "history",
} as const;

export type LearnedKind = keyof typeof learnedSources;

export const fileKinds = ["instructions", "contributing", "commands"] as const satisfies LearnedKind[];

interface Written {
  writtenBy: string;
  sourceAgent: string | null;
}

/** It was learned in one of these ways, and still has the words that it was learned with. */
export function isAsLearned({ writtenBy, sourceAgent }: Written, ...kinds: LearnedKind[]): boolean {
  return writtenBy === LEARNER && kinds.some((kind) => learnedSources[kind] === sourceAgent);
}

export const pullOutcomes = ["open", "merged", "abandoned"] as const;

/** What a pull request showed about one comment. */
export interface Signals {
  pullNumber: number;
  outcome: (typeof pullOutcomes)[number];
  /** Null for a comment that is on no lines. */
  linesChanged: boolean | null;
}

/** What each signal adds to the log-odds of the words alone. They are reasoned, not fitted: no data set has them. */
const weights = { linesChanged: 0.8, merged: 0.4, mergedUnheeded: -0.4, abandoned: -0.8, furtherWriter: 1.5 };

/** From 0 to 1, for a suggestion that these comments stand behind. */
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

/** A fact that waits for approval, with what speaks for it. */
export interface Suggestion extends MemoryView {
  /** Null for one that a person or an agent stored. */
  learnedFrom: LearnedKind | null;
  confidence: number | null;
  comments: (Signals & { author: string })[];
  /** The first lines of the code that it cites, as they were last anchored. */
  excerpts: { path: string; lineStart: number; lines: string[] }[];
  /** Facts that it rewords, contradicts or would replace. */
  rivals: { id: string; fact: string; relation: "rewording" | "contradiction" | "replaces" }[];
}

export const backfillStates = ["none", "running", "paused", "done", "failed"] as const;

export interface BackfillView {
  state: (typeof backfillStates)[number];
  /** How many merged pull requests it was asked to read. */
  wanted: number;
  /** Merged pull requests that have been read, and that there are to read. `total` is null while they are listed. */
  done: number;
  total: number | null;
  suggested: number;
  /** When a paused one goes on. */
  resumesAt: string | null;
  startedAt: string | null;
}

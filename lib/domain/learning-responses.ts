import { z } from "zod";
import { backfillStates, fileKinds, pullOutcomes } from "./learning.ts";
import { memoryView, time } from "./responses.ts";

/** What a pull request showed about one comment. */
export const signals = z.object({
  pullNumber: z.int(),
  outcome: z.enum(pullOutcomes),
  /** Null for a comment that is on no lines. */
  linesChanged: z.boolean().nullable(),
});

/** A fact that waits for approval, with its evidence. */
export const suggestion = memoryView.extend({
  learnedFrom: z
    .enum(["review", "history", ...fileKinds])
    .nullable()
    .describe("Null for one that a person or an agent stored."),
  confidence: z.number().nullable().describe("From 0 to 1. It orders the queue, and is no measured probability."),
  comments: z.array(signals.extend({ author: z.string() })),
  /** The first lines of the code that it cites, as they were last anchored. */
  excerpts: z.array(z.object({ path: z.string(), lineStart: z.int(), lines: z.array(z.string()) })),
  /** Facts that it rewords, contradicts or would replace. */
  rivals: z.array(
    z.object({ id: z.string(), fact: z.string(), relation: z.enum(["rewording", "contradiction", "replaces"]) }),
  ),
});

/** `wanted`, `done` and `total` count merged pull requests. */
export const backfillView = z.object({
  state: z.enum(backfillStates),
  wanted: z.int(),
  done: z.int(),
  total: z.int().nullable().describe("Null while the pull requests are still being listed."),
  suggested: z.int(),
  resumesAt: time.nullable().describe("When it waits for GitHub's rate limit."),
  startedAt: time.nullable(),
});

import { z } from "zod";
import { httpStatusByCode } from "../../base/errors.ts";
import { activityKinds } from "../../domain/activity.ts";
import { backfillStates, fileKinds, pullOutcomes } from "../../domain/learning.ts";
import { type AnswerOf, describes } from "./describes.ts";
import { memorySchemas, pageOf, time } from "./memory-schemas.ts";

const suggestion = memorySchemas.Memory.extend({
  learnedFrom: z
    .enum(["review", "history", ...fileKinds])
    .nullable()
    .describe("Null for one that a person or an agent stored."),
  confidence: z.number().nullable().describe("From 0 to 1. It orders the queue, and is no measured probability."),
  comments: z.array(
    z.object({
      author: z.string(),
      pullNumber: z.int(),
      outcome: z.enum(pullOutcomes),
      linesChanged: z.boolean().nullable(),
    }),
  ),
  excerpts: z.array(z.object({ path: z.string(), lineStart: z.int(), lines: z.array(z.string()) })),
  rivals: z.array(
    z.object({ id: z.string(), fact: z.string(), relation: z.enum(["rewording", "contradiction", "replaces"]) }),
  ),
});

const activity = z.object({
  id: z.string(),
  kind: z.enum(activityKinds),
  why: z.string(),
  actor: z.string().nullable(),
  fact: z.object({ id: z.string(), fact: z.string(), url: z.string() }).nullable(),
  createdAt: time,
});

export const errorCode = z.enum(Object.keys(httpStatusByCode) as (keyof typeof httpStatusByCode)[]);

export const learningSchemas = {
  Suggestions: describes<AnswerOf<"listSuggestions">>()(pageOf(suggestion)),
  Approvals: describes<AnswerOf<"approveSuggestions">>()(
    z.object({
      approved: z.int(),
      refused: z.array(z.object({ id: z.string(), code: errorCode, detail: z.string() })),
    }),
  ),
  Rejections: describes<AnswerOf<"rejectSuggestions">>()(z.object({ rejected: z.int() })),
  Activity: describes<AnswerOf<"listActivity">>()(pageOf(activity)),
  Backfill: describes<AnswerOf<"getBackfill">>()(
    z.object({
      state: z.enum(backfillStates),
      wanted: z.int(),
      done: z.int(),
      total: z.int().nullable().describe("Null while the pull requests are still being listed."),
      suggested: z.int(),
      resumesAt: time.nullable().describe("When it waits for GitHub's rate limit."),
      startedAt: time.nullable(),
    }),
  ),
};

import { z } from "zod";
import type { Citation } from "./citation.ts";
import { levels } from "./policy.ts";
import { memoryView, textCitation } from "./responses.ts";

const strings = z.array(z.string());

const decision = z.object({
  allowed: z.boolean(),
  blockedBy: z.enum(levels).nullable(),
  detail: z.string().optional(),
});

export const policyStatus = z.object({ facts: decision, preferences: decision }).meta({ id: "Status" });

const briefedNote = z.object({
  path: z.string(),
  /** The line count of the whole note. */
  lines: z.int(),
  /** Its first lines, as many as fit in the briefing. */
  shown: strings,
});

export const briefing = z.object({
  files: z.array(briefedNote),
  /** Notes that wait for approval. A new one is neither shown nor named, and an edited one comes as it was approved. */
  waiting: z.int(),
});

export const recollection = z.object({
  commit: z.string().nullable(),
  facts: z.array(memoryView),
  preferences: z.array(memoryView),
  omitted: z.int().describe("Memories that could be recalled but did not fit."),
  text: z.string().describe("The same memories, ready for a model's context."),
  status: policyStatus,
  notes: briefing.optional().describe("If they were asked for, and there are any. They are not in `text`."),
});

const anchor = z.object({
  kind: z.enum(["lines", "file", "folder"]),
  path: z.string(),
  commit: z.string().nullable(),
  objectId: z.string().nullable(),
  range: z.object({ start: z.int(), end: z.int() }).nullable(),
  excerpt: z.object({ before: strings, lines: strings, after: strings }).nullable(),
  prose: z.boolean(),
  codeTerms: strings,
  proseTerms: strings,
  landedAt: strings,
  absentAt: z.string().optional(),
  replaced: z.literal(true).optional(),
  unconfirmed: z.literal(true).optional(),
});

const codeCitation = z.object({
  type: z.literal("file"),
  anchors: z.array(anchor),
  batch: z.int(),
  note: z.string().optional(),
  pullNumber: z.int().optional(),
  mention: z.string().optional(),
  snippetAuthorId: z.string().optional(),
  unsupportedAt: z.string().optional(),
});

const anchoredCitation = z.discriminatedUnion("type", [codeCitation, textCitation]) satisfies z.ZodType<Citation>;

/** A fact for a client to verify. Its `verification` and `citations` are as they stand on the default branch. */
export const candidate = memoryView
  .extend({
    /** Its citations with their anchors, in the same order. */
    anchored: z.array(anchoredCitation.meta({ id: "AnchoredCitation" })),
    score: z.number().nullable().describe("Null for one that is here only because it replaces or contradicts another."),
    /** The ids of the candidates that would replace it, and that contradict it. */
    replacedBy: strings,
    contradictedBy: strings,
  })
  .meta({ id: "Candidate" });

/** The response of `POST /recall/candidates`. Its `text` holds the preferences only. */
export const candidates = recollection.extend({
  repository: z.string().nullable(),
  /** Best first. */
  facts: z.array(candidate),
  /** The organization's globs, of files that a client must send nothing about. */
  sensitivePaths: strings,
});

export type Recollection = z.output<typeof recollection>;
export type Candidate = z.output<typeof candidate>;
export type Candidates = z.output<typeof candidates>;

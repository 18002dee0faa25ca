import { z } from "zod";
import { answerState, characters, listOf, memoryId, notEmpty } from "../domain/fields.ts";
import { limits } from "../domain/limits.ts";
import { entityTypes, memoryStates } from "../domain/memory.ts";
import { answer, claimedName } from "../domain/recall.ts";

// What an export carries under `ibid`. Anyone can write such a file, so nothing in it is taken on trust.

const MAX_ANCHORS = 8;
const MAX_CONTEXT_LINES = 3;
const MAX_WORDINGS = 1000;
/** A mask can be longer than the secret that it hides. */
const MAX_EXCERPT_CHARACTERS = 2 * limits.snippetBytes;

const gitId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/, "must be a full git id");
const lineNumber = z.int().min(1).max(1_000_000_000);
const terms = listOf(z.string().max(2000), 2000);

const repositoryPath = z
  .string()
  .max(limits.pathCharacters)
  .refine(
    (path) => path.isWellFormed() && path.split("/").every((name) => !/^\.{0,2}$/.test(name)),
    "must be a path from the repository's top folder",
  );

const codeLines = (max: number) =>
  listOf(
    z.string().refine((line) => line.isWellFormed() && !/[\n\0]/.test(line), "must be one line of text"),
    max,
  ).refine((lines) => lines.reduce((sum, line) => sum + line.length, 0) <= MAX_EXCERPT_CHARACTERS, {
    error: "is past the limit of 128 KB",
    params: { tooLarge: true },
  });

const anchor = z
  .strictObject({
    kind: z.enum(["lines", "file", "folder"]),
    path: repositoryPath,
    commit: gitId.nullable(),
    objectId: gitId.nullable(),
    range: z.strictObject({ start: lineNumber, end: lineNumber }).nullable(),
    excerpt: z
      .strictObject({
        before: codeLines(MAX_CONTEXT_LINES),
        lines: codeLines(limits.snippetBytes),
        after: codeLines(MAX_CONTEXT_LINES),
      })
      .nullable(),
    prose: z.boolean(),
    codeTerms: terms,
    proseTerms: terms,
    landedAt: listOf(gitId, MAX_ANCHORS),
    absentAt: gitId.optional(),
    replaced: z.literal(true).optional(),
    unconfirmed: z.literal(true).optional(),
    absent: listOf(claimedName.extend({ name: z.string().max(200), path: repositoryPath }), 100).optional(),
    former: answerState.optional(),
    answered: answerState.optional(),
  })
  .refine(
    ({ kind, range, excerpt, commit }) =>
      kind === "lines"
        ? range && range.end >= range.start && excerpt?.lines.length === range.end - range.start + 1
        : !range && !excerpt && (commit || kind === "file"),
    "has a kind, a range and an excerpt that do not agree",
  );

const citation = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("file"),
    anchors: listOf(anchor, MAX_ANCHORS).refine((anchors) => anchors.length > 0, notEmpty),
    batch: z.int().min(0).max(1_000_000_000),
    note: characters(limits.citationCharacters).optional(),
    pullNumber: lineNumber.optional(),
    unsupportedAt: gitId.optional(),
    answers: listOf(answer.extend({ state: answerState }), limits.answers).optional(),
  }),
  z.strictObject({
    type: z.literal("text"),
    text: characters(limits.citationCharacters).min(1, notEmpty),
    url: characters(limits.citationCharacters)
      .regex(/^https?:\/\/\S+$/, "must be an http or https URL")
      .optional(),
  }),
]);

const time = z.iso.datetime({ offset: true });

const wording = z.object({
  text: characters(limits.textCharacters).min(1, notEmpty),
  replacedBy: characters(120),
  replacedAt: time,
});

export const carried = z.object({
  state: z.enum(memoryStates).optional(),
  paths: z.unknown().optional(),
  source: z.unknown().optional(),
  author: z.string().nullish(),
  authorId: z.number().nullish(),
  billingEntity: z.object({ type: z.enum(entityTypes), login: characters(100) }).nullish(),
  createdAt: time.optional(),
  earlierWordingOf: memoryId.optional(),
  saidInRepository: z.boolean().optional(),
  /** In the order of the record's own citations. Null where the exporter was not shown the anchors. */
  citations: listOf(citation.nullable(), limits.citations).default([]),
  wordings: listOf(wording, MAX_WORDINGS).default([]),
  replacesIds: listOf(memoryId, limits.citations).default([]),
});

export type Carried = z.output<typeof carried>;

import { z } from "zod";
import { verdicts } from "./citation.ts";
import { CURSOR_CHARACTERS } from "./cursor-trail.ts";
import {
  answerState,
  bytes,
  characters,
  count,
  listOf,
  login,
  matching,
  memoryId,
  notEmpty,
  path,
  ref,
  repositoryName,
  sessionId,
  withoutNul,
} from "./fields.ts";
import { limits } from "./limits.ts";
import { factOrders, memoryStates } from "./memory.ts";
import { moments } from "./moment.ts";
import { usageClients, usageMoments } from "./usage.ts";

const lineNumber = z.int().min(1);

const contextLines = listOf(withoutNul(bytes(2048)).regex(/^[^\n]*$/, "must be one line"), 3);

// Strict, or a misspelled `lineStart` would quietly cite the whole file.
const fileCitation = z.strictObject({
  type: z.literal("file"),
  path,
  lineStart: lineNumber.optional(),
  lineEnd: lineNumber.optional(),
  snippet: withoutNul(bytes(limits.snippetBytes)).optional(),
  /** The lines around a snippet, which tell it from the same line elsewhere in its file. */
  context: z.strictObject({ before: contextLines, after: contextLines }).optional(),
  /** The snippet is only a sample, of a file that is cited as a whole. */
  wholeFile: z.boolean().optional(),
  note: characters(limits.citationCharacters).optional(),
  // A citation may be sent back as it was received.
  status: z.string().optional(),
  landed: z.boolean().optional(),
  sensitive: z.boolean().optional(),
});

const textCitation = z.object({
  type: z.literal("text"),
  text: characters(limits.citationCharacters).min(1, notEmpty),
});

/** In an edit: the fact's own citation at this position, with the anchors that it has. */
const keptCitation = z.object({ type: z.literal("kept"), position: z.int().min(0) });

const citationObject = z.discriminatedUnion("type", [fileCitation, textCitation, keptCitation]);

const writtenCitations = characters(limits.citations * limits.citationCharacters);

const citations = z.union([writtenCitations, listOf(z.union([writtenCitations, citationObject]), limits.citations)]);

export const citationList = z.object({
  citations: listOf(z.union([writtenCitations, fileCitation, textCitation]), limits.citations),
});

export type CitationsInput = z.infer<typeof citations>;
export type CitationObject = z.infer<typeof fileCitation | typeof textCitation>;

export const storeRequest = z.object({
  fact: matching(characters(limits.textCharacters), /[^\s\p{P}]/u, notEmpty),
  citations: citations.optional(),
  subject: characters(limits.subjectCharacters).optional(),
  reason: characters(limits.reasonCharacters).optional(),
  ref: ref.optional(),
  paths: listOf(path, limits.globs).optional(),
  replaces: z.union([memoryId, listOf(memoryId, limits.citations)]).optional(),
  source: z
    .object({
      agent: characters(limits.subjectCharacters).optional(),
      model: characters(limits.subjectCharacters).optional(),
      url: characters(limits.citationCharacters)
        .regex(/^https?:\/\/\S+$/, "must be an http or https URL")
        .optional(),
    })
    .optional(),
});

export const factRequest = storeRequest.extend({
  needsEvidence: z
    .boolean()
    .optional()
    .describe("Makes a new fact `suggested` unless it cites code or quotes the user."),
});

/** `suggested` is set by Ibid itself, for what it cannot vouch for: an import whose citations do not hold, say. */
export type StoreRequest = z.infer<typeof factRequest> & { suggested?: boolean };

/** `repository` is where the person said it, which decides who may see the quote. */
export const preferenceRequest = storeRequest.extend({ repository: repositoryName.optional() });

/** The names of the fields that an edit changes. */
export function editedFields(request: object): string[] {
  return Object.keys(request).filter((field) => !["ref", "revision", "unanchor"].includes(field));
}

const revision = z.string().max(64);

export const editRequest = storeRequest
  .partial()
  .extend({
    revision: revision.optional(),
    /** Allows `citations` to replace code citations with text, or to drop a fact's last citation of code. */
    unanchor: z.boolean().optional(),
  })
  .refine(
    (request) => editedFields(request).length > 0,
    "names nothing to change: give fact, citations, subject, reason, paths, replaces or source",
  );

export type EditRequest = z.infer<typeof editRequest>;

export const refRequest = z.object({ ref: ref.optional() });

export const rejectRequest = z.object({ revision: revision.optional() });

export const confirmRequest = refRequest.extend(rejectRequest.shape);

/** What a re-check is about: the hashes of the code in doubt, and the positions of its citations. */
const doubted = z.strictObject({
  verdict: z.enum(verdicts),
  state: answerState,
  positions: listOf(z.int().min(0), limits.citations),
});

export type Doubted = z.infer<typeof doubted>;

/** Strict, or a misspelled `citations` would vouch for code that is gone. */
export const recheckRequest = z
  .strictObject({
    answer: z.enum(["holds", "wrong"]),
    ref: ref.optional(),
    citations: citations.optional(),
    fact: storeRequest.shape.fact.optional(),
    workingTree: doubted.optional().describe("Set by Ibid's client, for code that is not pushed. It holds no code."),
  })
  .refine(
    ({ answer, fact }) => answer === "wrong" || !fact,
    'has a corrected "fact", which goes with the answer "wrong"',
  )
  .refine(
    ({ answer, fact, citations }) => answer === "holds" || fact || !citations,
    'has "citations", which go with "holds" or with a corrected "fact"',
  );

export type RecheckRequest = z.infer<typeof recheckRequest>;

export const voteRequest = z.object({
  direction: z.enum(["upvote", "downvote"]),
  reason: characters(limits.reasonCharacters).optional(),
});

export const pageRequest = z.object({
  limit: count(limits.pageSize).default(30),
  cursor: z.string().max(CURSOR_CHARACTERS).optional(),
});

export const listRequest = pageRequest.extend({
  sort: z.enum(factOrders).default("usefulness"),
  author: login.optional(),
  source: withoutNul(characters(limits.subjectCharacters)).optional().describe("A `source.agent`, or `api` for none."),
  delivered: z.enum(["never"]).optional(),
  ref: ref.optional(),
  state: z.enum(memoryStates).default("active"),
  verification: z.enum(verdicts).optional(),
  subject: withoutNul(characters(limits.subjectCharacters)).optional(),
  folder: withoutNul(characters(limits.pathCharacters))
    .transform((folder) => folder.replace(/(?<!\/)\/+$/, ""))
    .optional(),
  q: withoutNul(characters(limits.textCharacters)).optional(),
  /** Only the rules that were learned from this file. */
  file: withoutNul(characters(limits.pathCharacters)).optional(),
  id: memoryId.optional(),
  anchors: z.enum(["true", "false"]).optional(),
});

export const preferenceListRequest = listRequest.omit({ sort: true, author: true, source: true, delivered: true });

export const rechecksRequest = pageRequest.extend(refRequest.shape);

export const idsRequest = z.object({ ids: listOf(withoutNul(characters(64)), limits.pageSize) });

/** `revisions` gives, by id, the revision that was shown. */
export const decisionRequest = idsRequest.extend({ revisions: z.record(z.string(), revision).optional() });

export const surface = characters(limits.subjectCharacters)
  .regex(/^[\w.-]+$/, "must be one word, such as code-review")
  .toLowerCase();

export const statusRequest = z.object({ repository: repositoryName.optional(), surface: surface.optional() });

/** Strict, or a misspelled `repository` would look like an empty memory. */
export const recallRequest = z.strictObject({
  ...statusRequest.shape,
  ref: ref.optional(),
  query: bytes(limits.taskBytes).optional(),
  paths: listOf(path, 1000).optional(),
  /** Paths or globs of the instruction files that the asking agent has read itself. */
  loadedFiles: listOf(path, limits.globs).optional(),
  /** Words from the code being edited. They count like the task's, but say nothing of its intent. */
  terms: listOf(characters(limits.subjectCharacters), limits.pageSize).optional(),
  /** Answers with the person's notes too, and names those of the `session`. */
  notes: z.boolean().optional(),
  session: sessionId.optional(),
  /** For a hook, which delivers unasked: only facts that fit this moment. */
  moment: z.enum(moments).optional(),
  /** The short ids of memories that the agent has been given already. */
  exclude: listOf(z.string().regex(/^[0-9a-f]{8}$/, "must be a short id"), limits.recalledFacts).optional(),
  /** Gives `edited` facts with their diffs, as far as `maxChars` allows, and says how to answer for them. */
  diffs: z.boolean().optional(),
  /** The client that the deliveries are counted for. */
  client: z.enum(usageClients).default("api"),
  /** The caller may leave memories out, and will report to `POST /recall/deliveries` what the agent got. */
  selfReported: z.boolean().optional(),
  /** No agent has asked, so it does not count as use at all. */
  uncounted: z.boolean().optional(),
  limit: count(limits.recalledFacts).default(20),
  maxChars: count(1_000_000).default(8000),
});

export type RecallRequest = z.infer<typeof recallRequest>;

export const deliveriesRequest = z.strictObject({
  repository: repositoryName.optional(),
  client: z.enum(usageClients).default("api"),
  moment: z.enum(usageMoments),
  facts: listOf(memoryId, limits.recalledFacts).default([]),
  preferences: listOf(memoryId, limits.recalledFacts).default([]),
  withheld: z.int().min(0).max(limits.recalledFacts).default(0),
});

export const affectedRequest = z.strictObject({
  repository: repositoryName,
  surface: surface.optional(),
  paths: listOf(path, 1000),
});

export const settleRequest = z.strictObject({ keep: memoryId, replaces: listOf(memoryId, limits.pageSize) });

import { z } from "zod";
import { IbidError } from "../base/errors.ts";
import { verdicts } from "./citation.ts";
import { formatBytes, limits } from "./limits.ts";
import { memoryStates } from "./memory.ts";

const pastLimit = (limit: string) => ({ error: `is past the limit of ${limit}`, params: { tooLarge: true } });

const unicode = z.string().refine((value) => value.isWellFormed(), "is not valid Unicode");

/** Counts characters as people do: an emoji is one, though it takes two UTF-16 units. */
const characters = (max: number) =>
  unicode
    .trim()
    .refine(
      (value) => value.length <= max || (value.length <= 2 * max && [...value].length <= max),
      pastLimit(`${max.toLocaleString("en-US")} characters`),
    );

const bytes = (max: number) => unicode.refine((value) => Buffer.byteLength(value) <= max, pastLimit(formatBytes(max)));

const listOf = <Item extends z.ZodType>(item: Item, max: number) =>
  z
    .array(z.unknown())
    .refine((items) => items.length <= max, pastLimit(`${max.toLocaleString("en-US")} entries`))
    .pipe(z.array(item as z.ZodType<z.output<Item>>));

const withoutNul = (schema: z.ZodString) => schema.refine((value) => !value.includes("\0"), "has a NUL character");

const notEmpty = "must not be empty";
const lineNumber = z.int().min(1);
const path = characters(limits.pathCharacters).min(1, notEmpty);
const ref = withoutNul(characters(255).min(1, notEmpty));

/** A number in a JSON body or in a query string. */
const count = (max: number) =>
  z.preprocess(
    (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
    z
      .int("must be a whole number")
      .min(1)
      .refine((value) => value <= max, pastLimit(max.toLocaleString("en-US"))),
  );

// Strict, or a misspelled `lineStart` would quietly cite the whole file.
const fileCitation = z.strictObject({
  type: z.literal("file"),
  path,
  lineStart: lineNumber.optional(),
  lineEnd: lineNumber.optional(),
  snippet: withoutNul(bytes(limits.snippetBytes)).optional(),
  note: characters(limits.citationCharacters).optional(),
  // A citation may be sent back as it was received.
  status: z.string().optional(),
  landed: z.boolean().optional(),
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

export type CitationsInput = z.infer<typeof citations>;
export type CitationObject = z.infer<typeof fileCitation | typeof textCitation>;

export const storeRequest = z.object({
  fact: characters(limits.textCharacters).regex(/[^\s\p{P}]/u, notEmpty),
  citations: citations.optional(),
  subject: characters(limits.subjectCharacters).optional(),
  reason: characters(limits.reasonCharacters).optional(),
  ref: ref.optional(),
  paths: listOf(path, limits.globs).optional(),
  replaces: z.undefined("is not supported: edit or delete the older fact").optional(),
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

export type StoreRequest = z.infer<typeof storeRequest>;

/** The fields of an edit that say what to change, as opposed to where and from what. */
export function editedFields(request: object): string[] {
  return Object.keys(request).filter((field) => field !== "ref" && field !== "revision");
}

export const editRequest = storeRequest
  .partial()
  .extend({ revision: z.string().optional() })
  .refine(
    (request) => editedFields(request).length > 0,
    "names nothing to change: give fact, citations, subject, reason, paths or source",
  );

export type EditRequest = z.infer<typeof editRequest>;

export const refRequest = z.object({ ref: ref.optional() });

export const voteRequest = z.object({
  direction: z.enum(["upvote", "downvote"]),
  reason: characters(limits.reasonCharacters).optional(),
});

export const pageRequest = z.object({
  limit: count(limits.pageSize).default(30),
  cursor: z.string().max(500).optional(),
});

export const listRequest = pageRequest.extend({
  ref: ref.optional(),
  state: z.enum(memoryStates).default("active"),
  verification: z.enum(verdicts).optional(),
  subject: withoutNul(characters(limits.subjectCharacters)).optional(),
  folder: withoutNul(characters(limits.pathCharacters))
    .transform((folder) => folder.replace(/\/+$/, ""))
    .optional(),
  q: withoutNul(characters(limits.textCharacters)).optional(),
});

export const idsRequest = z.object({ ids: listOf(withoutNul(characters(64)), limits.pageSize) });

const repository = z.string().regex(/^[^/\s]+\/[^/\s]+$/, "must be written owner/name");
const surface = characters(limits.subjectCharacters).regex(/^[\w.-]+$/, "must be one word, such as code-review");

export const statusRequest = z.object({ repository: repository.optional(), surface: surface.optional() });

/** Strict, or a misspelled `repository` would look like an empty memory. */
export const recallRequest = z.strictObject({
  ...statusRequest.shape,
  ref: ref.optional(),
  query: bytes(limits.taskBytes).optional(),
  paths: listOf(path, 1000).optional(),
  limit: count(limits.recalledFacts).default(20),
  maxChars: count(1_000_000).default(8000),
});

export const tokenRequest = z.object({
  name: characters(limits.subjectCharacters).min(1, notEmpty),
  readOnly: z.boolean().optional(),
  surface: surface.optional(),
  expiresInDays: count(3660).optional(),
});

/** The error names each field and what is wrong with it, but never repeats a value. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(withoutNulls(input, 4));
  if (result.success) return result.data;
  const issues = result.error.issues.flatMap(innermostIssues);
  const oversized = issues.filter((issue) => issue.code === "custom" && issue.params?.tooLarge);
  const sentences = (oversized.length > 0 ? oversized : issues).slice(0, 5).map((issue) => {
    const field = issue.path.length > 0 ? `"${issue.path.join(".")}"` : "The request";
    return /^[a-z]/.test(issue.message) ? `${field} ${issue.message}.` : `${field}: ${issue.message}.`;
  });
  throw new IbidError(oversized.length > 0 ? "too_large" : "invalid_request", sentences.join(" "));
}

/** Many clients write null for a field that they leave out. */
function withoutNulls(value: unknown, depth: number): unknown {
  if (depth === 0 || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth - 1));
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(present.map(([name, field]) => [name, withoutNulls(field, depth - 1)]));
}

/** Of a union's branches, reports the one that had the right type. */
function innermostIssues(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const rightType = issue.errors.find(
    (branch) => !branch.some((inner) => inner.code === "invalid_type" && inner.path.length === 0),
  );
  if (!rightType) return [issue];
  return rightType.flatMap((inner) => innermostIssues({ ...inner, path: [...issue.path, ...inner.path] }));
}

import { z } from "zod";
import { type Anchor, type Citation, citationStatuses, verdicts } from "../../domain/citation.ts";
import { entityTypes, type MemoryView, memoryStates } from "../../domain/memory.ts";
import { levels } from "../../domain/policy.ts";
import { type AnswerOf, describes } from "./describes.ts";

export const entity = z.object({ type: z.enum(entityTypes), login: z.string() });

export const time = z.string().meta({ format: "date-time" });

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({
    items: z.array(item),
    nextCursor: z.string().nullable().describe("The `cursor` of the next page; null on the last."),
  });

const strings = z.array(z.string());

const textCitation = z.object({ type: z.literal("text"), text: z.string(), url: z.string().optional() });

const fileCitation = z.object({
  type: z.literal("file"),
  path: z.string(),
  lineStart: z.int().optional(),
  lineEnd: z.int().optional(),
  status: z.enum(citationStatuses),
  landed: z.boolean().describe("False when the cited code has not reached this commit."),
  note: z.string().optional(),
  snippet: z.string().optional(),
  sensitive: z.literal(true).optional().describe("The code is in a sensitive file now. `path` is where it was cited."),
});

const citation = z.discriminatedUnion("type", [fileCitation, textCitation]);

const content = z.object({
  fact: z.string(),
  subject: z.string(),
  reason: z.string(),
  paths: strings.describe("The globs of the files that it holds for; empty for all."),
  citations: z.array(citation),
  replaces: strings.describe("The ids of the memories that it replaces."),
  source: z.object({ agent: z.string().optional(), model: z.string().optional(), url: z.string().optional() }),
});

const memory = describes<MemoryView>()(
  content.extend({
    id: z.string(),
    scope: z.enum(["repository", "user"]),
    state: z.enum(memoryStates),
    verification: z.enum(verdicts),
    author: z.string().nullable(),
    billingEntity: entity,
    createdAt: time,
    expiresAt: time,
    url: z.string(),
    revision: z.string().describe("An edit or an approval that names it is refused if another edit came first."),
    pendingEdit: content.extend({ editedBy: z.string() }).optional().describe("An edit that waits for approval."),
    approved: content.optional().describe("Where the other fields are those of an edit that waits: what agents get."),
    earlierWordingOf: z
      .string()
      .optional()
      .describe("The corrected fact. This wording is for branches with earlier code."),
    holdsSecret: z.literal(true).optional().describe("It is hidden, since the guard now finds a secret in it."),
    contested: z.literal(true).optional().describe("Another memory says otherwise, and the code does not settle it."),
  }),
);

const anchor = describes<Anchor>()(
  z.object({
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
  }),
);

const anchoredCitation = describes<Citation>()(
  z.discriminatedUnion("type", [
    z.object({
      type: z.literal("file"),
      anchors: z.array(anchor),
      batch: z.int(),
      note: z.string().optional(),
      pullNumber: z.int().optional(),
      mention: z.string().optional(),
      snippetAuthorId: z.string().optional(),
      unsupportedAt: z.string().optional(),
    }),
    textCitation,
  ]),
);

const decision = z.object({
  allowed: z.boolean(),
  blockedBy: z.enum(levels).nullable(),
  detail: z.string().optional(),
});

const status = describes<AnswerOf<"getStatus">>()(z.object({ facts: decision, preferences: decision }));

const briefing = z.object({
  files: z.array(z.object({ path: z.string(), lines: z.int(), shown: z.array(z.string()) })),
  waiting: z.int(),
});

const recollection = describes<AnswerOf<"recall">>()(
  z.object({
    commit: z.string().nullable(),
    facts: z.array(memory),
    preferences: z.array(memory),
    omitted: z.int().describe("Memories that could be recalled but did not fit."),
    text: z.string().describe("The same memories, ready for a model's context."),
    status,
    notes: briefing.optional().describe("If they were asked for, and there are any. They are not in `text`."),
  }),
);

const candidate = memory.extend({
  anchored: z.array(anchoredCitation),
  score: z.number().nullable().describe("Null for one that is here only because it replaces or contradicts another."),
  replacedBy: strings,
  contradictedBy: strings,
});

const similar = memory.extend({ relation: z.enum(["rewording", "contradiction", "related"]) });

export const memorySchemas = {
  Citation: citation,
  AnchoredCitation: anchoredCitation,
  Memory: memory,
  Candidate: candidate,
  Facts: describes<AnswerOf<"listFacts">>()(pageOf(memory)).extend({
    items: z.array(z.union([candidate, memory])).describe("Candidates with `anchors=true`."),
  }),
  Preferences: describes<AnswerOf<"listPreferences">>()(pageOf(memory)),
  OwnedMemories: describes<AnswerOf<"listOwned">>()(pageOf(memory.extend({ repository: z.string().optional() }))),
  Stored: describes<AnswerOf<"storeFact" | "storePreference">>()(
    z.object({ outcome: z.enum(["created", "reinforced"]), memory, similar: z.array(similar) }),
  ),
  Deleted: describes<AnswerOf<"deleteAllFacts" | "deleteAllPreferences" | "deleteAllNotes">>()(
    z.object({ deleted: z.int() }),
  ),
  DeletedOwned: describes<AnswerOf<"deleteOwned">>()(
    z.object({ deleted: z.int(), deletedNotes: z.int().optional().describe("If notes went with the preferences.") }),
  ),
  Forgotten: describes<AnswerOf<"forgetMemory">>()(z.object({ outcome: z.enum(["deleted", "downvoted"]) })),
  Status: status,
  Recollection: recollection,
  Candidates: describes<AnswerOf<"recallCandidates">>()(
    recollection.extend({
      repository: z.string().nullable(),
      facts: z.array(candidate),
      sensitivePaths: z.array(z.string()),
    }),
  ),
};

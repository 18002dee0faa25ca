import { z } from "zod";
import { type ErrorCode, httpStatusByCode } from "../base/errors.ts";
import { citationStatuses, verdicts } from "./citation.ts";
import { entityTypes, memoryStates } from "./memory.ts";

// Response schemas give the types and the OpenAPI document; nothing is parsed with them. Clients and pages import only
// the inferred types, from memory.ts, so that they do not load zod.

export const time = z.iso.datetime();

export const errorCode = z.enum(Object.keys(httpStatusByCode) as ErrorCode[]);

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({
    items: z.array(item),
    nextCursor: z.string().nullable().describe("The `cursor` of the next page; null on the last."),
  });

export const deletedCount = z.object({ deleted: z.int() }).meta({ id: "Deleted" });

export const entityName = z.object({ type: z.enum(entityTypes), login: z.string() });

export const textCitation = z.object({ type: z.literal("text"), text: z.string(), url: z.string().optional() });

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

/** The fields that an edit can change. */
export const memoryContent = z.object({
  fact: z.string(),
  subject: z.string(),
  reason: z.string(),
  paths: z.array(z.string()).describe("The globs of the files that it holds for; empty for all."),
  citations: z.array(z.discriminatedUnion("type", [fileCitation, textCitation]).meta({ id: "Citation" })),
  replaces: z.array(z.string()).describe("The ids of the memories that it replaces."),
  source: z.object({ agent: z.string().optional(), model: z.string().optional(), url: z.string().optional() }),
});

/** A memory as the API and the pages show it, at one commit. It never carries votes. */
export const memoryView = memoryContent
  .extend({
    id: z.string(),
    scope: z.enum(["repository", "user"]),
    state: z.enum(memoryStates),
    verification: z.enum(verdicts),
    verificationReason: z.string().optional().describe("Why it is not plainly `verified`, in words."),
    recheckDue: z
      .literal(true)
      .optional()
      .describe("Its code is in doubt, and nobody has answered for that state of it."),
    diff: z.string().optional().describe("In a recall with `diffs`: how its cited code has changed."),
    author: z.string().nullable(),
    billingEntity: entityName,
    createdAt: time,
    expiresAt: time,
    url: z.string(),
    revision: z.string().describe("An edit or an approval that names it is refused if another edit came first."),
    pendingEdit: memoryContent.extend({ editedBy: z.string() }).optional().describe("An edit that waits for approval."),
    approved: memoryContent.optional().describe("Where the other fields are those of a pending edit: what agents get."),
    earlierWordingOf: z
      .string()
      .optional()
      .describe("The corrected fact. This wording is for branches with earlier code."),
    usage: z
      .object({ deliveries: z.int(), lastDeliveredAt: time.nullable() })
      .optional()
      .describe("How often agents were given it. In lists and in `GET /memories/{id}`, up to a minute behind."),
    holdsSecret: z.literal(true).optional().describe("It is hidden, since the guard now finds a secret in it."),
    contested: z.literal(true).optional().describe("Another memory says otherwise, and the code does not settle it."),
  })
  .meta({ id: "Memory" });

export const storeAnswer = z
  .object({
    outcome: z.enum(["created", "reinforced"]),
    memory: memoryView,
    warning: z.string().optional().describe("Set if the cited code does not bear the fact out."),
    /** Memories that it may have been meant to replace, closest first. */
    similar: z.array(memoryView.extend({ relation: z.enum(["rewording", "contradiction", "related"]) })),
  })
  .meta({ id: "Stored" });

export const recheck = z
  .object({
    memory: memoryView,
    packet: z.string().describe("The sentence, the reason, the diffs and the lines that may bear on it, for a model."),
  })
  .meta({ id: "Recheck" });

export const rechecks = pageOf(recheck)
  .extend({ commit: z.string().nullable().describe("The commit that the packets show. Answer with it as `ref`.") })
  .meta({ id: "Rechecks" });

export const approval = z.object({
  requireApproval: z.boolean(),
  canApprove: z.boolean().describe("Whether this token may approve."),
});

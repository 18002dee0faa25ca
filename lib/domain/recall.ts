import { z } from "zod";
import { levels } from "./policy.ts";
import { memoryView, textCitation } from "./responses.ts";

const strings = z.array(z.string());

export const decision = z.object({
  allowed: z.boolean(),
  blockedBy: z.enum(levels).nullable(),
  needsBillingEntity: z
    .literal(true)
    .optional()
    .describe("Until the person chooses a default billing entity, facts are recalled and nothing else works."),
  /** Who blocks it and who can change that, or what the person must do before storing. */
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
  withheld: z.int().describe("Stale facts that would otherwise have been recalled."),
  text: z.string().describe("The same memories, ready for a model's context."),
  status: policyStatus,
  notes: briefing.optional().describe("If they were asked for, and there are any. They are not in `text`."),
});

/** A name in a fact's sentence, with the file or folder where it stood. */
export const claimedName = z.object({
  name: z.string(),
  path: z.string(),
  /**
   * A `path` must exist. A `word` may move to any file, and so may the definition of a `symbol`. A name that is `used`
   * or `defined` in a file which the sentence names must stay so.
   */
  kind: z.enum(["path", "word", "symbol", "used", "defined"]),
  /** The target of a link, which any move breaks. */
  isLink: z.literal(true).optional(),
  /** A commit at which it stood there, if the anchor's is not one. */
  since: z.string().optional(),
  /** In a rule of an instruction file: how many lines below the rule's first it stands. */
  line: z.int().optional(),
});

/** What the sentence says of the code beyond its key terms. It holds only the fact's own words, and paths. */
export const claims = z.object({
  names: z.array(claimedName),
  /** Those of its names and quotations that stood, exactly, in the cited definition. */
  literals: strings,
  /** The key terms of the definition that the cited lines open, and a hash of its lines that matter most. */
  terms: strings,
  hash: z.string(),
  /** For a rule from a file: what it stood under. */
  trail: strings.optional(),
  /** The lists in the definition that the fact spells out, by their first and last items, with how many it skips. */
  lists: z.array(z.object({ ends: strings, unnamed: z.int() })),
});

/** The answer to a re-check. */
export const answer = z.object({
  /** Null if the operator's model could not tell. It is not asked again, but others are. */
  holds: z.boolean().nullable(),
  /** A hash for each part of the code that was in doubt. */
  state: strings,
  /** It came with new citations, and applies only where one of them stands. */
  cites: z.literal(true).optional(),
});

export const anchor = z.object({
  kind: z.enum(["lines", "file", "folder"]),
  path: z.string(),
  /** Both null for a snippet that has not been pushed. */
  commit: z.string().nullable(),
  objectId: z.string().nullable(),
  range: z.object({ start: z.int(), end: z.int() }).nullable(),
  excerpt: z.object({ before: strings, lines: strings, after: strings }).nullable(),
  /** The cited text is documentation or nothing but comments. */
  prose: z.boolean(),
  /** Key terms that stand in code, where a comment cannot keep them alive, and those that stand in prose only. */
  codeTerms: strings,
  proseTerms: strings,
  /** Commits that took this code in without descending from `commit`: squashes, rebases, cherry-picks. */
  landedAt: strings,
  /** For a snippet: the commit at which it was stored, and not found. What resembles it there is older code. */
  absentAt: z.string().optional(),
  /** Someone cited other code in its place. It counts only on branches that the new code has not reached. */
  replaced: z.literal(true).optional(),
  /** A snippet was edited before it was pushed, and this is the pushed code. It counts as `changed` until confirmed. */
  unconfirmed: z.literal(true).optional(),
  /** Absent until the fact is first verified with this anchor. */
  claims: claims.optional(),
  /** Why this code did not bear the fact out when it was stored. */
  unsupported: z.string().optional(),
  /** For a correction: the names whose loss made the earlier words wrong. It holds only where they are absent. */
  absent: z.array(claimedName).optional(),
  /** For a correction: hashes of the lines that the earlier words cited, to tell a revert from an edit. */
  former: strings.optional(),
  /** The state of the answer that made it. It counts only where that answer applies. */
  answered: strings.optional(),
});

export const codeCitation = z.object({
  type: z.literal("file"),
  /** Oldest first, and never empty. */
  anchors: z.array(anchor),
  /** Citations that were given together share a number; a repeat of the fact brings a new one. */
  batch: z.int(),
  note: z.string().optional(),
  /** The pull request that it follows, until that is merged. */
  pullNumber: z.int().optional(),
  /** How a comment's text named it. It goes when an edit of the comment no longer does. */
  mention: z.string().optional(),
  /** The only person to be shown a snippet that has not been pushed. */
  snippetAuthorId: z.string().optional(),
  /** The commit at which the fact got new words that this code does not bear out. They hold nowhere until re-anchored. */
  unsupportedAt: z.string().optional(),
  /** Answers to re-checks of the whole fact in which this was the first citation in doubt. Oldest first. */
  answers: z.array(answer).optional(),
});

const anchoredCitation = z.discriminatedUnion("type", [codeCitation, textCitation]);

/** A fact for a client to verify. Its `verification` and `citations` are as they stand on the default branch. */
export const candidate = memoryView
  .extend({
    /** Its citations with their anchors, in the same order. */
    anchored: z.array(anchoredCitation.meta({ id: "AnchoredCitation" })),
    score: z
      .number()
      .nullable()
      .describe(
        "Rounded, so keep the order of equal ones. Null for one that is here only because it replaces or contradicts another.",
      ),
    /** The ids of the candidates that would replace it, and that contradict it. */
    replacedBy: strings,
    contradictedBy: strings,
  })
  .meta({ id: "Candidate" });

/** The response of `POST /recall/candidates`. Its `text` holds the preferences only. */
export const candidates = recollection.omit({ withheld: true }).extend({
  repository: z.string().nullable(),
  /** Best first. */
  facts: z.array(candidate),
  /** The organization's globs, of files that a client must send nothing about. */
  sensitivePaths: strings,
});

export type Recollection = z.output<typeof recollection>;
export type Candidate = z.output<typeof candidate>;
export type Candidates = z.output<typeof candidates>;

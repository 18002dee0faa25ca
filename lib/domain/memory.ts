import type { CitationStatus, Verdict } from "./citation.ts";

export const memoryStates = ["active", "suggested", "hidden", "superseded"] as const;
export type MemoryState = (typeof memoryStates)[number];

export interface FileCitationView {
  type: "file";
  path: string;
  lineStart?: number;
  lineEnd?: number;
  status: CitationStatus;
  /** False when the cited code has not reached this commit. */
  landed: boolean;
  note?: string;
  snippet?: string;
  /** The code is in a sensitive file now. `path` is where it was cited, and no lines are given. */
  sensitive?: true;
}

export type CitationView = FileCitationView | { type: "text"; text: string; url?: string };

export const entityTypes = ["user", "organization", "enterprise"] as const;

export interface EntityName {
  type: (typeof entityTypes)[number];
  login: string;
}

/** A memory as the API and the pages show it, at one commit. It never carries votes. */
export interface MemoryView {
  id: string;
  scope: "repository" | "user";
  state: MemoryState;
  subject: string;
  fact: string;
  reason: string;
  paths: string[];
  verification: Verdict;
  citations: CitationView[];
  author: string | null;
  source: { agent?: string; model?: string; url?: string };
  billingEntity: EntityName;
  createdAt: string;
  expiresAt: string;
  url: string;
  /** Changes with each edit. An edit or an approval that names it is refused if another edit came first. */
  revision: string;
  /** The ids of the memories that it replaces. */
  replaces: string[];
  /** In a recall: another memory says otherwise, and the code does not settle it. */
  contested?: true;
  /** An edit that waits for approval. Agents get the fields above meanwhile. */
  pendingEdit?: MemoryContent & { editedBy: string };
  /** Present where the fields above are those of an edit that waits: what agents get meanwhile. */
  approved?: MemoryContent;
  /** The id of the corrected fact. This is its earlier wording, for the branches that still have the earlier code. */
  earlierWordingOf?: string;
  /** It is hidden, since the guard now finds a secret in it. */
  holdsSecret?: true;
}

/** What an edit can change. */
export type MemoryContent = Pick<
  MemoryView,
  "fact" | "subject" | "reason" | "paths" | "citations" | "replaces" | "source"
>;

export function contentOf({ fact, subject, reason, paths, citations, replaces, source }: MemoryContent): MemoryContent {
  return { fact, subject, reason, paths, citations, replaces, source };
}

/** The view of a pending edit. It has the revision of the memory as a whole, which an approval names. */
export function asProposal(proposed: MemoryView, approved: MemoryView): MemoryView {
  return { ...proposed, revision: approved.revision, approved: contentOf(approved) };
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface StoreAnswer {
  outcome: "created" | "reinforced";
  memory: MemoryView;
  /** Those that it may have been meant to replace, closest first. */
  similar: (MemoryView & { relation: "rewording" | "contradiction" | "related" })[];
}

export interface Approval {
  /** The person wants to approve each store. */
  requireApproval: boolean;
  /** The token that asks may approve. */
  canApprove: boolean;
}

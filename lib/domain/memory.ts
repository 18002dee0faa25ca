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
  /** Changes with each edit. An edit that names it is refused if another came first. */
  revision: string;
  /** The ids of the memories that it replaces. */
  replaces: string[];
  /** In a recall: another memory says otherwise, and the code does not settle it. */
  contested?: true;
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

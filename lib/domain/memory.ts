import type { z } from "zod";
import type { approval, entityName, memoryContent, memoryView, recheck, storeAnswer } from "./responses.ts";

export const memoryStates = ["active", "suggested", "hidden", "superseded"] as const;
export type MemoryState = (typeof memoryStates)[number];

/** The most useful, the most delivered, the newest, or the soonest to expire come first. */
export const factOrders = ["usefulness", "use", "age", "expiry"] as const;
export type FactOrder = (typeof factOrders)[number];

/** In a filter by source, it stands for memories that name no agent. */
export const NO_SOURCE = "api";

export const entityTypes = ["user", "organization", "enterprise"] as const;

export type EntityName = z.output<typeof entityName>;
export type MemoryView = z.output<typeof memoryView>;
export type MemoryContent = z.output<typeof memoryContent>;
export type CitationView = MemoryContent["citations"][number];
export type FileCitationView = Extract<CitationView, { type: "file" }>;
export type StoreAnswer = z.output<typeof storeAnswer>;
export type Recheck = z.output<typeof recheck>;
export type Approval = z.output<typeof approval>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function contentOf({ fact, subject, reason, paths, citations, replaces, source }: MemoryContent): MemoryContent {
  return { fact, subject, reason, paths, citations, replaces, source };
}

/** The view of a pending edit. It has the revision of the memory as a whole, which an approval names. */
export function asProposal(proposed: MemoryView, approved: MemoryView): MemoryView {
  return { ...proposed, revision: approved.revision, approved: contentOf(approved) };
}

/** Whether a recall gives the fact with its diff, and asks about it. */
export function isAskedInRecall({ verification, recheckDue, earlierWordingOf }: MemoryView): boolean {
  return verification === "edited" && recheckDue === true && !earlierWordingOf;
}

/** Due and unanswered. A pending edit counts as an answer, and earlier wordings are never re-checked. */
export function awaitsRecheck({ recheckDue, pendingEdit, earlierWordingOf }: MemoryView): boolean {
  return recheckDue === true && !pendingEdit && !earlierWordingOf;
}

/** Active, and not an earlier wording. Only such facts count as withheld. */
export function isCurrent({
  state,
  earlierWordingOf,
}: {
  state: MemoryState;
  earlierWordingOf?: string | null;
}): boolean {
  return state === "active" && !earlierWordingOf;
}

/** What an answer to a re-check has led to. */
export function reportAnswer({ fact, verification, pendingEdit, url }: MemoryView): string {
  if (pendingEdit)
    return `Recorded. It waits for approval at ${url}. Until then, the fact stays ${verification} for this code.`;
  return `Recorded. For this code, ${JSON.stringify(fact)} is now ${verification}.`;
}

/** Its cited code stands, but never bore it out. */
export function isUnsupported({ verification, recheckDue }: MemoryView): boolean {
  return verification === "verified" && recheckDue === true;
}

/** What agents are shown of an id. Every route and tool accepts it. */
export const shortId = (id: string) => id.slice(0, 8);

/** Follows the report of a delete. */
export function tellRestored(ids: string[] = []): string {
  return ids.length > 0 ? ` What it had replaced is active again: ${ids.join(", ")}.` : "";
}

import type { z } from "zod";
import type { anchor, answer, claims, codeCitation } from "./recall.ts";
import type { textCitation } from "./responses.ts";

export const citationStatuses = ["intact", "moved", "changed", "gone", "unknown"] as const;
export type CitationStatus = (typeof citationStatuses)[number];

export const verdicts = ["verified", "edited", "stale", "pending", "unanchored", "unknown"] as const;
export type Verdict = (typeof verdicts)[number];

/** Raise it when the rules of verification change. Every stored fact is then verified anew. */
export const VERIFIER_VERSION = 1;

/** Whether recall keeps a fact back. `unknown` has no answer of its own: it takes that of the last known verdict. */
export function isWithheld(verdict: Verdict, wasWithheld: boolean): boolean {
  return verdict === "unknown" ? wasWithheld : verdict === "stale" || verdict === "pending";
}

/** Counted from 1, both ends included. */
export type LineRange = { start: number; end: number };

export const SECRET_MASK = "[masked]";

/** Cited lines with their neighbours, secrets masked. */
export type Excerpt = { before: string[]; lines: string[]; after: string[] };

/** Cited code as it stood at one commit. It holds enough to be checked after that commit is lost. */
export type Anchor = z.output<typeof anchor>;

export type Claims = z.output<typeof claims>;

export type ClaimedName = Claims["names"][number];

export type Answer = z.output<typeof answer>;

export type CodeCitation = z.output<typeof codeCitation>;

export type TextCitation = z.output<typeof textCitation>;

export type Citation = CodeCitation | TextCitation;

export interface CitedFact {
  text: string;
  citations: Citation[];
}

/** Where a code citation stands at some commit. With `gone` and `unknown`, the place is where it was anchored. */
export type Placement = {
  status: CitationStatus;
  path: string;
  range: LineRange | null;
  /** The anchor that fits best. */
  anchorIndex: number;
  landed: boolean;
};

/** Why a fact is not plainly verified. The text quotes no code, and names no files but `paths`. */
export type Reason = { text: string; paths: string[] };

/** A fact's verdict at one commit, with a placement for each citation (null for a text citation). */
export type Verification = { verdict: Verdict; placements: (Placement | null)[]; reason?: Reason; isDue?: boolean };

export function isUnchanged(status: CitationStatus): boolean {
  return status === "intact" || status === "moved";
}

export function formatPlace(path: string, start?: number, end?: number): string {
  if (start === undefined) return path;
  return end === undefined || end === start ? `${path}:${start}` : `${path}:${start}-${end}`;
}

export function isCodeCitation(citation: Citation): citation is CodeCitation {
  return citation.type === "file";
}

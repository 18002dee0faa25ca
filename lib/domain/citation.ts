export const citationStatuses = ["intact", "moved", "changed", "gone", "unknown"] as const;
export type CitationStatus = (typeof citationStatuses)[number];

export const verdicts = ["verified", "edited", "stale", "pending", "unanchored", "unknown"] as const;
export type Verdict = (typeof verdicts)[number];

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
export type Anchor = {
  kind: "lines" | "file" | "folder";
  path: string;
  /** Both null for a snippet that has not been pushed. */
  commit: string | null;
  objectId: string | null;
  range: LineRange | null;
  excerpt: Excerpt | null;
  /** The cited text is documentation or nothing but comments. */
  prose: boolean;
  /** Key terms that stand in code, where a comment cannot keep them alive, and those that stand in prose only. */
  codeTerms: string[];
  proseTerms: string[];
  /** Commits that took this code in without descending from `commit`: squashes, rebases, cherry-picks. */
  landedAt: string[];
  /** For a snippet: the commit at which it was stored, and not found. What resembles it there is older code. */
  absentAt?: string;
  /** Someone cited other code in its place. It counts only on branches that the new code has not reached. */
  replaced?: true;
  /** A snippet was edited before it was pushed, and this is the pushed code. It counts as `changed` until confirmed. */
  unconfirmed?: true;
};

export type CodeCitation = {
  type: "file";
  /** Oldest first, and never empty. */
  anchors: Anchor[];
  /** Citations that were given together share a number; a repeat of the fact brings a new one. */
  batch: number;
  note?: string;
  /** The pull request that it follows, until that is merged. */
  pullNumber?: number;
  /** How a comment's text named it. It goes when an edit of the comment no longer does. */
  mention?: string;
  /** The only person to be shown a snippet that has not been pushed. */
  snippetAuthorId?: string;
  /** The commit at which the fact got new words that this code does not bear out. They hold nowhere until re-anchored. */
  unsupportedAt?: string;
};

export type TextCitation = { type: "text"; text: string; url?: string };

export type Citation = CodeCitation | TextCitation;

/** Where a code citation stands at some commit. With `gone` and `unknown`, the place is where it was anchored. */
export type Placement = {
  status: CitationStatus;
  path: string;
  range: LineRange | null;
  /** The anchor that fits best. */
  anchorIndex: number;
  landed: boolean;
};

/** A fact's verdict at one commit, with a placement for each citation (null for a text citation). */
export type Verification = { verdict: Verdict; placements: (Placement | null)[] };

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

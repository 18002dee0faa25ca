import type { Citation } from "./citation.ts";
import type { MemoryView } from "./memory.ts";
import type { Briefing } from "./notes/briefing.ts";
import type { PolicyStatus } from "./policy.ts";

export interface Recollection {
  commit: string | null;
  facts: MemoryView[];
  preferences: MemoryView[];
  /** Memories that could be recalled but did not fit. */
  omitted: number;
  text: string;
  status: PolicyStatus;
  /** If they were asked for, and there are any. They are not in `text`. */
  notes?: Briefing;
}

/** A fact for a client to verify. Its `verification` and `citations` are as they stand on the default branch. */
export interface Candidate extends MemoryView {
  /** Its citations with their anchors, in the same order. */
  anchored: Citation[];
  /** Null for one that is here only because it replaces or contradicts another. */
  score: number | null;
  /** The ids of the candidates that would replace it, and that contradict it. */
  replacedBy: string[];
  contradictedBy: string[];
}

/** The answer of `POST /recall/candidates`. Its `text` holds the preferences only. */
export interface Candidates extends Omit<Recollection, "facts"> {
  repository: string | null;
  /** Best first. */
  facts: Candidate[];
  /** The organization's globs, of files that a client must send nothing about. */
  sensitivePaths: string[];
}

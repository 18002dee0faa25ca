import type { Citation } from "./citation.ts";

/** The columns that an edit sets. Those that it leaves alone are absent. */
export type MemoryChanges = {
  text?: string;
  subject?: string;
  reason?: string;
  globs?: string[];
  citations?: Citation[];
  replacesIds?: string[];
  origins?: string[];
  sourceAgent?: string;
  sourceModel?: string;
  sourceUrl?: string;
};

export type MemoryEdit = {
  changes: MemoryChanges;
  /** It fits a fact to changed code, and other branches keep the earlier wording. */
  isCorrection: boolean;
  /** The editor, as a voter and by login. */
  writtenBy: string;
  login: string;
};

import type { LineRange } from "./citation.ts";

export interface ListedFact {
  id: string;
  /** The URL of the fact's page. */
  url: string;
  /** Null where the readers of the check may not see it. */
  text: string | null;
}

/** Cited code that a pull request changes, located at the head commit. Deleted code is located where it was removed. */
export interface ChangedPlace {
  path: string;
  range: LineRange | null;
  gone: boolean;
}

/** `places` leaves out sensitive files, and so may be empty. */
export type BrokenFact = ListedFact & {
  places: ChangedPlace[];
  reason?: string;
  /** For a rule from a file: its lines that name what is removed. */
  rotten: { path: string; line: number; name: string }[];
};

/** What one pull request does to a repository's facts. Each list starts with the most useful. */
export interface PullReport {
  pullNumber: number;
  stale: BrokenFact[];
  /** Stale too, but with a replacement that is verified at the head. */
  replaced: BrokenFact[];
  edited: BrokenFact[];
  partlyChanged: (ListedFact & { leftAlone: string[] })[];
  /** Stale or edited too, but learned from a file that Ibid reads again after the merge. */
  reread: BrokenFact[];
  related: ListedFact[];
  /** Facts that await approval by `command`. `leftAlone` is the unchanged part of files that usually change together. */
  suggested: (ListedFact & { leftAlone: string[]; command: string })[];
  /** The URL of the review queue. */
  queueUrl: string;
  /** Facts whose code could not be read. */
  unknown: ListedFact[];
  /** The commits themselves could not be read, so every list is empty. */
  unreadable: boolean;
}

export function unreadableReport(pullNumber: number): PullReport {
  const lists = {
    stale: [],
    replaced: [],
    edited: [],
    partlyChanged: [],
    reread: [],
    related: [],
    suggested: [],
    unknown: [],
  };
  return { pullNumber, ...lists, queueUrl: "", unreadable: true };
}

export function isComplete(report: PullReport): boolean {
  return !report.unreadable && report.unknown.length === 0;
}

export function passes(report: PullReport): boolean {
  return isComplete(report) && report.stale.length === 0;
}

/** The URL of a fact's page at the pull request's head. */
export function atPull(url: string, pullNumber: number): string {
  return `${url}?ref=refs/pull/${pullNumber}/head`;
}

import type { MergeMethod } from "../git/merge.ts";

/** A comment of `/ibid remember TEXT`: on the line of `path` that holds `at`, or else on the whole pull request. */
export interface Comment {
  by: string;
  text: string;
  on?: { path: string; at: string };
  /** Posts the text without the command, as an ordinary review comment. It gets no reply. */
  withoutCommand?: true;
}

export interface Chapter {
  by: string;
  title: string;
  write?: Record<string, string>;
  rename?: Record<string, string>;
  replace?: { path: string; old: string; new: string }[];
  /** Without it, the change is pushed straight to `main`. */
  pull?: { branch: string; comments: Comment[]; merge?: MergeMethod };
  /** A branch to cut from `main` afterwards. */
  release?: string;
}

export interface Script {
  owner: string;
  name: string;
  createdBy: string;
  chapters: Chapter[];
}

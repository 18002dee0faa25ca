import type { LineRange } from "../domain/citation.ts";
import type { LeftOut } from "../domain/learning.ts";

/** Something that a repository's own files say. */
export interface FileFact {
  kind: "instructions" | "contributing" | "commands";
  text: string;
  subject: string;
  /** A rule without its trail, or for a pointer, the block that it points to. */
  block?: string;
  /** For a pointer: the words by which it is found. */
  reason?: string;
  /** Globs, where it holds for part of the repository only. */
  paths: string[];
  /** The lines that say it. Never empty. */
  places: { path: string; range: LineRange }[];
}

/** What the files say, and what was left out of that. */
export interface FileFacts {
  facts: FileFact[];
  /** The files that others import, whether or not they exist. */
  imported: string[];
  leftOut: LeftOut[];
}

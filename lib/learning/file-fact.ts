import type { LineRange } from "../domain/citation.ts";
import type { LeftOut } from "../domain/learning.ts";
import type { Rule } from "../formats/rules/read-rules.ts";
import type { InstructionFile } from "./instructions/instruction-files.ts";

/** A rule as its file has it. A table's header has none. */
export interface Written {
  file: InstructionFile;
  rule: Rule;
}

/** Something that a repository's own files say. */
export interface FileFact {
  kind: "instructions" | "contributing" | "commands";
  text: string;
  subject: string;
  /** For a pointer: the words by which it is found. */
  reason?: string;
  /** Globs, where it holds for part of the repository only. */
  paths: string[];
  /** The lines that say it. Never empty. */
  places: { path: string; range: LineRange; written?: Written }[];
}

/** What the files say, and what was left out of that. */
export interface FileFacts {
  facts: FileFact[];
  /** The files that others import, whether or not they exist. */
  imported: string[];
  leftOut: LeftOut[];
}

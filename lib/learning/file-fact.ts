import type { LineRange } from "../domain/citation.ts";

/** Something that a repository's own files say. */
export interface FileFact {
  kind: "instructions" | "contributing" | "commands";
  text: string;
  subject: string;
  /** Globs, where it holds for part of the repository only. */
  paths: string[];
  /** The lines that say it. Never empty. */
  places: { path: string; range: LineRange }[];
}

import type { LineRange } from "../../domain/citation.ts";

/** Words of a document, and the lines that they were taken from. */
export interface Statement {
  text: string;
  ranges: LineRange[];
}

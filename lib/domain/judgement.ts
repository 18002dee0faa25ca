import type { LineRange } from "./citation.ts";

/** The model's input for one review comment. */
export interface Question {
  comment: string;
  /** The commented lines with their surroundings. `lines[0]` is line `firstLine` of the file. */
  code?: { path: string; firstLine: number; lines: string[]; commented: LineRange };
  /** The repository's most similar facts, with the paths that they cite. */
  neighbours: { id: string; text: string; citedPaths: string[] }[];
}

/** A model's answer that has passed the guard. It refers only to lines and facts that were in the question. */
export type Judgement = { model: string } & (
  | { durable: false }
  | {
      durable: true;
      fact: string;
      subject: string;
      paths: string[];
      /** The lines of the shown file that support the rule. */
      range?: LineRange;
      /** The neighbour that says the same, or else the one that it contradicts. */
      sameAs?: string;
      contradicts?: string;
    }
);

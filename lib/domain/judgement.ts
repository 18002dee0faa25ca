import type { LineRange } from "./citation.ts";

/** What a model is asked about one comment. */
export interface Question {
  comment: string;
  /** The commented lines with their surroundings. `lines[0]` is line `firstLine` of the file. */
  code?: { path: string; firstLine: number; lines: string[]; commented: LineRange };
  /** The repository's facts that come nearest to it, with the paths that they cite. */
  neighbours: { id: string; text: string; citedPaths: string[] }[];
}

/** A model's answer, past the guard. It names only lines and facts that the question showed. */
export type Judgement = { model: string } & (
  | { durable: false }
  | {
      durable: true;
      fact: string;
      subject: string;
      paths: string[];
      /** Lines of the shown file that bear the rule out. */
      range?: LineRange;
      /** The neighbour that says the same, or else the one that it contradicts. */
      sameAs?: string;
      contradicts?: string;
    }
);

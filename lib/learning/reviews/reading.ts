export interface Reading {
  /** As it was written, with its literals masked. */
  sentence: string;
  /** As it would be stored. */
  statement: string;
  whole: string;
  /** The sentence and its two neighbours, so that the length of a comment does not affect the score. */
  passage: string;
  /** The next sentence says that this is how things are always done. */
  isBacked: boolean;
  isTail: boolean;
  isReply: boolean;
}

/**
 * A cue is a feature of the classifier. Training starts from its prior weight and regularizes towards it, so a rare cue
 * keeps its sign.
 */
export interface Cue {
  prior: number;
  test(reading: Reading): boolean;
}

function matching(part: "statement" | "sentence" | "whole") {
  return (prior: number, words: RegExp): Cue => ({ prior, test: (reading) => words.test(reading[part]) });
}

export const stated = matching("statement");
export const written = matching("sentence");
export const anywhere = matching("whole");

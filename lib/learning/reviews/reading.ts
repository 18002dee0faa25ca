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

type Test = (reading: Reading) => boolean;

/**
 * A cue is a feature of the classifier. Training starts from its prior weight and regularizes towards it, so a rare cue
 * keeps its sign.
 */
export type Cues = Record<string, [prior: number, test: Test]>;

export const stated =
  (words: RegExp): Test =>
  ({ statement }) =>
    words.test(statement);
export const written =
  (words: RegExp): Test =>
  ({ sentence }) =>
    words.test(sentence);
export const anywhere =
  (words: RegExp): Test =>
  ({ whole }) =>
    words.test(whole);

export interface Reading {
  /** As it was written, with its literals masked. */
  sentence: string;
  /** As it would be stored. */
  statement: string;
  whole: string;
  /** The sentence and its two neighbours, so that the length of a comment does not weigh on it. */
  passage: string;
  /** The next sentence says that this is how things are always done. */
  isBacked: boolean;
  isTail: boolean;
  isReply: boolean;
}

type Test = (reading: Reading) => boolean;

/** Each cue has the weight that training starts from and is drawn back to, so a rare one keeps its sense. */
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

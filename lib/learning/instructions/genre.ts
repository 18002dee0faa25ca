import type { Passage, Section } from "./outline.ts";

/** What is worth keeping differs between a file that was written for agents and one for newcomers. */
export interface Genre {
  /** Whether procedures, the details below a rule and samples of code are kept. */
  keepsDetail: boolean;
  passagesOf(section: Section): Passage[];
  /** Whether a passage is left out, with all that stands below it. */
  skipsPassage(text: string): boolean;
  allowsSentence(sentence: string): boolean;
  /** Of a sentence together with those that go on from it. */
  keepsThought(text: string): boolean;
  keepsList(leadIn: string, items: string): boolean;
  /** Of a statement as it would be stored. */
  keepsFact(text: string, headings: string[]): boolean;
  /** Of words that are no sentence. */
  keepsPhrase(text: string, headings: string[]): boolean;
}

import { redact } from "./redact.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code would join the word that follows it
const terminalCodes = /\x1B\[[\d;?]*[A-Za-z]/g;

/** For text that nobody chose to store, where a word masked in error costs little. Every line stays where it was. */
export function maskWidely(text: string): string {
  return redact(text.replace(terminalCodes, ""), "possible");
}

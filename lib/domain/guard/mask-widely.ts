import { redact } from "./redact.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code would join the word that follows it
const terminalCodes = /\x1B\[[\d;?]*[A-Za-z]/g;

/** Masks `possible` secrets too, for automatically captured text, where false positives cost little. Keeps line numbers. */
export function maskWidely(text: string): string {
  return redact(text.replace(terminalCodes, ""), "possible");
}

import { maskControlTokens, removeHiddenCharacters } from "./hidden-text.ts";
import { maskPersonalData } from "./personal-data.ts";
import { maskSecrets } from "./secrets.ts";

/**
 * For text that leaves the server: takes out what the guard would refuse, and keeps every line where it was.
 * Hidden characters and look-alikes go first, since either can keep a secret from being recognized.
 */
export function redact(text: string): string {
  const plain = removeHiddenCharacters(text.toWellFormed()).normalize("NFKC");
  return maskControlTokens(maskPersonalData(maskSecrets([plain]).join("\n")));
}

import { normalize } from "../../base/normalize.ts";
import { maskControlTokens, removeHiddenCharacters } from "./hidden-text.ts";
import { findPersonalData } from "./personal-data.ts";
import { maskMatches, type Threshold } from "./secret-match.ts";
import { findSecrets } from "./secrets.ts";

/**
 * For text that leaves the server: takes out what the guard would refuse, and keeps every line where it was.
 * Hidden characters and look-alikes go first, since either can keep a secret from being recognized.
 */
export function redact(text: string, threshold: Threshold = "likely"): string {
  const plain = normalize(removeHiddenCharacters(text.toWellFormed()), "NFKC");
  const masked = maskMatches(plain, findSecrets(plain, threshold));
  return maskControlTokens(maskMatches(masked, findPersonalData(masked)));
}

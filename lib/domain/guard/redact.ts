import { normalize } from "../../base/normalize.ts";
import { maskControlTokens, removeHiddenCharacters } from "./hidden-text.ts";
import { findPersonalData } from "./personal-data.ts";
import { maskMatches, type Threshold } from "./secret-match.ts";
import { findSecrets } from "./secrets.ts";

/**
 * Masks whatever the guard would refuse, for text that leaves the server, and keeps line numbers. It first removes
 * hidden characters and applies NFKC, since either trick can hide a secret.
 */
export function redact(text: string, threshold: Threshold = "likely"): string {
  const plain = normalize(removeHiddenCharacters(text.toWellFormed()), "NFKC");
  const masked = maskMatches(plain, findSecrets(plain, threshold));
  return maskControlTokens(maskMatches(masked, findPersonalData(masked)));
}

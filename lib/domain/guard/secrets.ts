import { findAssigned } from "./assigned-secrets.ts";
import { findBySyntax } from "./credential-syntax.ts";
import { findByFormat } from "./provider-formats.ts";
import { maskMatches, type SecretMatch, type Threshold } from "./secret-match.ts";
import { findSecretNames } from "./secret-names.ts";
import { findMixedWords, findStated } from "./stated-secrets.ts";
import { findUnlabelled } from "./unlabelled-secrets.ts";

/** The one secret detector. Matches are in order, and may overlap. */
export function findSecrets(text: string, threshold: Threshold = "likely"): SecretMatch[] {
  const names = findSecretNames(text);
  const doubtful = threshold === "possible" ? findMixedWords(text, names) : [];
  return findByFormat(text)
    .concat(
      findBySyntax(text, threshold),
      findAssigned(text, names, threshold),
      findStated(text, names),
      findUnlabelled(text, threshold),
      doubtful,
    )
    .sort((a, b) => a.start - b.start);
}

/** Keeps line numbers. */
export function maskSecrets(lines: readonly string[], threshold: Threshold = "likely"): string[] {
  const text = lines.join("\n");
  const matches = findSecrets(text, threshold);
  return matches.length === 0 ? [...lines] : maskMatches(text, matches).split("\n");
}

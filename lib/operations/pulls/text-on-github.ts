import type { Fact } from "../facts/fact.ts";
import type { Repository } from "../repositories/repository.ts";

/** A fact's text for a comment or a check. Null where anyone could read it there, and it is not public already. */
export function textOnGitHub(repository: Repository, fact: Fact): string | null {
  return repository.private || isQuotedInPublic(fact) ? fact.text : null;
}

/** Only a comment's quote has a URL, so these very words already stand on one of the repository's pull requests. */
function isQuotedInPublic(fact: Fact): boolean {
  return fact.citations.some(
    (citation) => citation.type === "text" && citation.url && citation.text.includes(fact.text),
  );
}

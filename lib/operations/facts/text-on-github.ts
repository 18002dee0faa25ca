import type { ListedFact } from "../../domain/check-report.ts";
import { LEARNER } from "../../domain/learning.ts";
import type { Context } from "../context.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import type { Fact } from "./fact.ts";

/** A fact's text for a comment or a check. Null where anyone could read it there, and it is not public already. */
export function textOnGitHub(repository: Repository, fact: Fact): string | null {
  return repository.private || isQuotedInPublic(fact) || isLearnedInPublic(fact) ? fact.text : null;
}

export function listedFact(context: Context, repository: Repository, fact: Fact): ListedFact {
  return { id: fact.id, url: pageUrlOf(context, repository, fact.id), text: textOnGitHub(repository, fact) };
}

/** From the repository's own files, history or reviews. A model was shown other facts too, and may have used them. */
function isLearnedInPublic({ writtenBy, sourceModel }: Fact): boolean {
  return writtenBy === LEARNER && sourceModel === null;
}

/** Only a comment's quote has a URL, so these very words already stand on one of the repository's pull requests. */
function isQuotedInPublic(fact: Fact): boolean {
  return fact.citations.some(
    (citation) => citation.type === "text" && citation.url && citation.text.includes(fact.text),
  );
}

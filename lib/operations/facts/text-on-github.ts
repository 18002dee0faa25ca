import type { ListedFact } from "../../domain/check-report.ts";
import { LEARNER } from "../../domain/learning.ts";
import type { Context } from "../context.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import type { Fact } from "./fact.ts";

/** A fact's text for a comment or a check. Null on a public repository, unless the text is public already. */
export function textOnGitHub(repository: Repository, fact: Fact): string | null {
  return repository.private || isQuotedInPublic(fact) || isLearnedInPublic(fact) ? fact.text : null;
}

export function listedFact(context: Context, repository: Repository, fact: Fact): ListedFact {
  return { id: fact.id, url: pageUrlOf(context, repository, fact.id), text: textOnGitHub(repository, fact) };
}

/** Learned from the repository's files, history or reviews, without a model. A model may have copied from private facts. */
function isLearnedInPublic({ writtenBy, sourceModel }: Fact): boolean {
  return writtenBy === LEARNER && sourceModel === null;
}

/** Only a comment's quote has a URL, so this text is already on one of the repository's pull requests. */
function isQuotedInPublic(fact: Fact): boolean {
  return fact.citations.some(
    (citation) => citation.type === "text" && citation.url && citation.text.includes(fact.text),
  );
}

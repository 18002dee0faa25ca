import { IbidError } from "../base/errors.ts";
import { type Anchor, type CitedFact, type CodeCitation, isCodeCitation } from "../domain/citation.ts";
import { guardPath } from "../domain/guard/guard.ts";
import { doubtedBy, placesFound } from "./answers.ts";
import { resolveCitation } from "./resolve.ts";
import type { Tree } from "./tree.ts";
import { type Examination, findingsInDoubt } from "./verify.ts";

interface Reply {
  answer: "holds" | "wrong";
  citations?: { path: string; start: number; end: number }[] | null;
  fact?: string | null;
}

const keyTermsOf = ({ codeTerms, proseTerms }: Anchor) => [...codeTerms, ...proseTerms];

/** Checks a model's reply more strictly than a writer's: it cannot look at the code, so its citations must prove themselves. */
export async function checkModelReply(
  tree: Tree,
  fact: CitedFact,
  examination: Examination,
  reply: Reply,
  sensitivePaths: string[],
) {
  const holds = reply.answer === "holds";
  const given = holds
    ? (reply.citations ?? []).map(({ path, ...range }) => ({ type: "file" as const, path, range }))
    : [];
  const found = await placesFound(tree.reader, examination);
  for (const { path } of holds ? found : []) guardPath(path, sensitivePaths);
  const correction = (!holds && found.length > 0 && reply.fact) || undefined;
  const doubted = doubtedBy(examination, { answer: reply.answer, citations: given[0] });
  const at = { ...tree, fact: correction ?? fact.text, refName: tree.commit, sensitivePaths };
  const resolved = await Promise.all((correction ? found : given).map((place) => resolveCitation(at, place)));
  const cited: CodeCitation[] = resolved.filter(isCodeCitation);

  const held = new Set(cited.flatMap(({ anchors }) => anchors.flatMap(keyTermsOf)));
  const wanted = [...new Set(findingsInDoubt(examination).flatMap(({ anchor }) => keyTermsOf(anchor)))];
  const kept = wanted.filter((term) => held.has(term));
  const lacksValue = wanted.some((term) => /^\d/.test(term) && !held.has(term));
  if (given.length > 0 && (held.size === 0 || lacksValue || 2 * kept.length < wanted.length)) {
    throw new IbidError("invalid_request", "The new citations do not hold the fact's key terms.");
  }
  return { doubted, holds, correction, cited };
}

import { IbidError } from "../../base/errors.ts";
import { doubtedBy, placesFound } from "../../citations/answers.ts";
import { verifyFact } from "../../citations/verify.ts";
import { type Actor, voterOf } from "../../domain/access.ts";
import { type Citation, isCodeCitation } from "../../domain/citation.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { recheckRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { fullId } from "../memories/short-ids.ts";
import { readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { anchorCitation, anchorRequestCitations } from "./anchor-citations.ts";
import { needsApproval } from "./approval.ts";
import { mayEdit, openFact, requireFact, voterIn } from "./fact.ts";
import { viewFact } from "./present-fact.ts";
import { saveAnswer } from "./save-answer.ts";
import { retryOnConflict } from "./write-facts.ts";

export async function answerRecheck(
  context: Context,
  actor: Actor,
  written: string,
  input: unknown,
): Promise<MemoryView> {
  const id = await fullId(context, actor, written);
  const access = await openFact(context, actor, id, "change");
  const { repository } = access;
  const request = parseRequest(recheckRequest, input);
  guardMemory(request);
  const commit = await resolveRef(context, repository, request.ref);
  const underApproval = await needsApproval(context, access);

  const answered = await retryOnConflict(context, repository, id, async () => {
    const fact = await requireFact(context, repository, id);
    if (fact.state !== "active" && fact.state !== "superseded") {
      throw new IbidError(
        "conflict",
        `This fact is ${fact.state}, so it is not due for a re-check. Approve or restore it first.`,
      );
    }
    const examination = await verifyFact(readerOf(context, repository), fact, commit);
    const doubted = request.workingTree ?? doubtedBy(examination, request);
    const holds = request.answer === "holds";
    const places = request.workingTree ? [] : await placesFound(readerOf(context, repository), examination);
    // An answer anchors the code anew, and no excerpt of a sensitive file may be stored.
    if (
      holds &&
      !request.citations &&
      places.some(({ path }) => isSensitiveFile(path, repository.account.sensitivePaths))
    ) {
      throw new IbidError(
        "sensitive_path",
        "The cited code is in a sensitive file, so Ibid cannot vouch for it. Cite other code that shows the fact.",
      );
    }
    const at = { fact: request.fact ?? fact.text, commit, refName: request.ref ?? repository.defaultBranch };
    const cited = request.citations
      ? await anchorRequestCitations(context, access, request.citations, at)
      : await Promise.all((request.fact ? places : []).map((place) => anchorCitation(context, access, place, at)));
    return saveAnswer(context, repository, fact, {
      doubted,
      holds,
      correction: request.fact,
      cited: codeOf(cited, request.fact !== undefined),
      commit: request.workingTree ? null : commit,
      by: { actor, writtenBy: voterOf(actor), vote: voterIn(access), underApproval, mayEdit: mayEdit(access, fact) },
    });
  });
  return viewFact(context, access, answered, { commit, unreadable: false });
}

/** A mistyped place is read as words, which would leave the fact unchecked. */
function codeOf(cited: Citation[], isCorrection: boolean) {
  if (cited.every(isCodeCitation) && (cited.length > 0 || !isCorrection)) return cited;
  throw new IbidError(
    "citation_not_found",
    "A citation is no place in the code. Name a file and its lines, as in src/http.ts:6.",
  );
}

import { IbidError } from "../../base/errors.ts";
import { citationsOfCorrection, refuseUnsupported, withAnswer } from "../../citations/answers.ts";
import { recordLandings } from "../../citations/landings.ts";
import { verifyFact } from "../../citations/verify.ts";
import type { Actor } from "../../domain/access.ts";
import type { CodeCitation } from "../../domain/citation.ts";
import type { MemoryEdit } from "../../domain/memory-edit.ts";
import type { Doubted } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { castVote, type Voter } from "../memories/cast-vote.ts";
import { proposalColumns } from "../memories/edits.ts";
import { recordActivity } from "../memories/record-activity.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { prepareEdit } from "./apply-edit.ts";
import type { Fact } from "./fact.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { updateFact, type Write, writeFacts } from "./write-facts.ts";

export interface CheckedAnswer {
  doubted: Doubted;
  holds: boolean;
  correction: string | undefined;
  cited: CodeCitation[];
  /** Null for an answer about a working tree. */
  commit: string | null;
  by: {
    actor: Pick<Actor, "userId" | "login">;
    writtenBy: string;
    /** Absent for the operator's model, which does not vote. */
    vote?: Voter;
    underApproval: boolean;
    mayEdit: boolean;
  };
}

/** Throws a version conflict if the fact has changed since it was read. */
export async function saveAnswer(
  context: Context,
  repository: Repository,
  fact: Fact,
  answer: CheckedAnswer,
): Promise<Fact> {
  const { holds, correction, commit, by } = answer;
  const { edit, waits, citations } = await effectOf(context, repository, fact, answer);
  if (edit && fact.pendingEdit) {
    throw new IbidError("conflict", "An edit of this fact waits for approval. Approve or reject that first.");
  }
  const apply =
    edit && !waits
      ? await prepareEdit(context, repository, { ...fact, citations }, edit)
      : await prepareColumns(context, repository, { ...fact, citations }, edit);

  const answered = await writeFacts(context, repository.id, async (write) => {
    const { tx } = write;
    const saved = await apply(write);
    const { login } = by.actor;
    await recordActivity(context, tx, saved, {
      cause: holds ? "holds" : "wrong",
      by: login,
      commit: commit ?? undefined,
    });
    if (edit) {
      const details = { fields: [correction ? "fact" : "citations"] };
      const place = placeOfRepository(repository);
      await audit(context, tx, by.actor, { action: "memory.edited", targets: [fact.id], details, place });
      await recordActivity(context, tx, saved, { cause: waits ? "proposed" : "edited", by: login, ...details });
    }
    await write.recheck([fact, saved]);
    return holds && by.vote ? castVote(context, tx, fact.id, by.vote, "implied") : saved;
  });
  context.usage.add(repository.id, "answeredRechecks");
  return answered;
}

/** The fact's citations with the answer, and the edit that goes with it, which may have to wait for approval. */
async function effectOf(context: Context, repository: Repository, fact: Fact, answer: CheckedAnswer) {
  const { doubted, holds, correction, cited, commit, by } = answer;
  const reader = readerOf(context, repository);
  const editOf = (changes: MemoryEdit["changes"]): MemoryEdit => {
    return { changes, isCorrection: !holds, writtenBy: by.writtenBy, login: by.actor.login };
  };
  if (!holds) {
    if (correction && statementKey(correction, fact.globs) === fact.statementKey) {
      throw new IbidError(
        "invalid_request",
        'The corrected "fact" says the same as before. If it is true, answer "holds".',
      );
    }
    if (correction) await refuseUnsupported(reader, fact, correction, cited);
    const edit = correction
      ? editOf({ text: correction, citations: citationsOfCorrection(fact, doubted, cited) })
      : null;
    return { citations: withAnswer(fact, doubted, false), edit, waits: by.underApproval || !by.mayEdit };
  }
  const answered = { text: fact.text, citations: withAnswer(fact, doubted, true, cited) };
  const citations = commit
    ? await recordLandings(reader, answered, commit, await verifyFact(reader, answered, commit))
    : answered.citations;
  // Agents get an `edited` fact anyway. What brings back a withheld one, or cites other code, is an edit.
  const waits = by.underApproval && (cited.length > 0 || doubted.verdict === "stale" || !commit);
  return waits ? { citations: fact.citations, edit: editOf({ citations }), waits } : { citations, edit: null, waits };
}

async function prepareColumns(context: Context, repository: Repository, fact: Fact, proposal: MemoryEdit | null) {
  const verdict = await prepareVerdict(readerOf(context, repository), fact, await findCommit(context, repository));
  return (write: Write) =>
    updateFact(write.tx, fact, { ...verdict(write), ...(proposal && proposalColumns(fact, proposal)) });
}

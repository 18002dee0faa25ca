import { IbidError } from "../../base/errors.ts";
import { confirmCitations } from "../../citations/reanchor.ts";
import { verifyFact } from "../../citations/verify.ts";
import { unlinkReplaced } from "../../db/replacement-queries.ts";
import type { Actor } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import { guardPath } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { confirmRequest } from "../../domain/requests.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import { NO_PENDING_EDIT, proposedVersion, refuseStoredSecret } from "../memories/edits.ts";
import { type InSameTransaction, refuseOtherRevision } from "../memories/memory-row.ts";
import { recordActivity } from "../memories/record-activity.ts";
import type { Access } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { prepareEdit } from "./apply-edit.ts";
import { refuseSelfApproval } from "./approval.ts";
import { type Fact, openFact, requireFact, voterIn } from "./fact.ts";
import { viewFact } from "./present-fact.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { retryOnConflict, updateFact, type Write, writeFacts } from "./write-facts.ts";

export async function confirmFact(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const access = await openFact(context, actor, id, "change");
  const { ref, revision } = parseRequest(confirmRequest, input);
  const commit = await resolveRef(context, access.repository, ref);
  const confirmed = await saveConfirmation(context, access, id, { commit, revision });
  return viewFact(context, access, confirmed, { commit, unreadable: false });
}

/** An upvote that also anchors the fact at the commit, and approves or restores it. It approves a pending edit too. */
export function saveConfirmation(
  context: Context,
  access: Access,
  id: string,
  { commit, revision }: { commit: string | null; revision: string | undefined },
  inSameTransaction?: InSameTransaction<Fact>,
): Promise<Fact> {
  const { repository, actor } = access;
  return retryOnConflict(context, repository, id, async () => {
    const current = await requireFact(context, repository, id);
    const { pendingEdit } = current;
    const shown = proposedVersion(current);
    refuseSelfApproval(access, shown);
    refuseOtherRevision(current, revision);
    const head = await findCommit(context, repository);
    const { citations, isAnswer } = await confirmedCitations(context, repository, shown, { commit, head });
    const apply = await (pendingEdit
      ? prepareEdit(context, repository, current, { ...pendingEdit, changes: { ...pendingEdit.changes, citations } })
      : prepareAnchors(context, repository, { ...current, citations }, head));
    const saved = await writeFacts(context, repository.id, async (write) => {
      const { tx } = write;
      const applied = await apply(write);
      refuseStoredSecret(applied);
      // Confirming a superseded fact on another branch does not undo its replacement on the default branch.
      const isRestored = shown.state === "superseded" && commit === head;
      if (isRestored) await unlinkReplaced(tx, write.holder, id);
      const state = applied.state === "superseded" && !isRestored ? applied.state : "active";
      await updateFact(tx, applied, { state, ...NO_PENDING_EDIT, ...(isRestored && { earlierWordingOf: null }) });
      const confirmed = await castVote(context, tx, id, voterIn(access), "implied");
      if (shown.state !== state) {
        await audit(context, tx, actor, {
          action: "memory.approved",
          targets: [id],
          place: placeOfRepository(repository),
        });
        const cause = shown.state === "suggested" ? "approved" : "restored";
        await recordActivity(context, tx, current, { cause, by: actor.login });
      }
      await write.recheck([current, confirmed]);
      await inSameTransaction?.(tx, confirmed);
      return confirmed;
    });
    if (isAnswer) context.usage.add(repository.id, "answeredRechecks");
    return saved;
  });
}

/** `isAnswer` is true if confirming also answers a re-check. */
async function confirmedCitations(
  context: Context,
  repository: Repository,
  fact: Fact,
  { commit, head }: { commit: string | null; head: string | null },
): Promise<{ citations: Citation[]; isAnswer: boolean }> {
  const reader = readerOf(context, repository);
  const examination = await verifyFact(reader, fact, commit);
  if (examination.verdict === "stale") {
    throw new IbidError("fact_stale", "The code no longer supports this fact. Correct its text or its citation first.");
  }
  // The code may have moved into a sensitive file, whose excerpt must not be stored.
  for (const placement of examination.placements) {
    if (placement && placement.status !== "gone") guardPath(placement.path, repository.account.sensitivePaths);
  }
  if (!commit) return { citations: fact.citations, isAnswer: false };
  // Approving a fact on unpushed code does not say that the code has arrived.
  const takeEdits = fact.state !== "suggested";
  const citations = await confirmCitations(reader, fact, { commit, examination, dropGone: commit === head, takeEdits });
  return { citations, isAnswer: takeEdits && examination.verdict === "edited" };
}

async function prepareAnchors(context: Context, repository: Repository, fact: Fact, head: string | null) {
  const verdict = await prepareVerdict(readerOf(context, repository), fact, head);
  return (write: Write) => updateFact(write.tx, fact, verdict(write));
}

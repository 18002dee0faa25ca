import { IbidError } from "../../base/errors.ts";
import { confirmCitations } from "../../citations/reanchor.ts";
import { verifyFact } from "../../citations/verify.ts";
import type { Actor } from "../../domain/access.ts";
import { guardPath } from "../../domain/guard/guard.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { refRequest } from "../../domain/requests.ts";
import { noteActivity } from "../activity/note-activity.ts";
import { audit, placeOfRepository } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import type { Alongside } from "../memories/memory-row.ts";
import { unlinkReplaced } from "../memories/replacements.ts";
import type { Access } from "../repositories/open-repository.ts";
import { findCommit, readerOf, resolveRef } from "../repositories/resolve-ref.ts";
import { prepareVerdict } from "../verdicts/stored-verdict.ts";
import { refuseSelfApproval } from "./approval.ts";
import { type Fact, openFact, requireFact, voterIn } from "./fact.ts";
import { viewFact } from "./present-fact.ts";
import { untilSettled, updateFact, writeFacts } from "./write-facts.ts";

export async function confirmFact(context: Context, actor: Actor, id: string, input: unknown): Promise<MemoryView> {
  const access = await openFact(context, actor, id, "change");
  const commit = await resolveRef(context, access.repository, parseRequest(refRequest, input).ref);
  return viewFact(context, access, await saveConfirmation(context, access, id, commit), { commit, unreadable: false });
}

/** An upvote that also anchors the fact at the commit, and approves or restores it. */
export function saveConfirmation(
  context: Context,
  access: Access,
  id: string,
  commit: string | null,
  alongside?: Alongside<Fact>,
): Promise<Fact> {
  const { repository, actor } = access;
  const reader = readerOf(context, repository);
  return untilSettled(context, repository, id, async () => {
    const current = await requireFact(context, repository, id);
    refuseSelfApproval(access, current);
    const examination = await verifyFact(reader, current, commit);
    if (examination.verdict === "stale") {
      throw new IbidError(
        "fact_stale",
        "The code no longer supports this fact. Correct its text or its citation first.",
      );
    }
    // Code may have moved into a file whose excerpt must not be kept.
    for (const placement of examination.placements) {
      if (placement && placement.status !== "gone") guardPath(placement.path, repository.account.sensitivePaths);
    }
    const head = await findCommit(context, repository);
    const citations = commit
      ? await confirmCitations(reader, current, { commit, examination, dropGone: commit === head })
      : current.citations;
    const verdict = await prepareVerdict(reader, { ...current, citations }, head);
    return writeFacts(context, repository.id, async (write) => {
      // On a branch where its replacement does not hold, confirming a superseded fact says nothing against that one.
      const isRestored = current.state === "superseded" && commit === head;
      if (isRestored) await unlinkReplaced(write.tx, write.holder, id);
      const state = current.state === "superseded" && !isRestored ? current.state : "active";
      await updateFact(write.tx, current, { ...verdict(write), state });
      const confirmed = await castVote(context, write.tx, id, voterIn(access), true);
      if (current.state !== state) {
        await audit(context, write.tx, actor, {
          action: "memory.approved",
          targets: [id],
          place: placeOfRepository(repository),
        });
        const cause = current.state === "suggested" ? "approved" : "restored";
        await noteActivity(context, write.tx, current, { cause, by: actor.login });
      }
      await write.recheck([current, confirmed]);
      await alongside?.(write.tx, confirmed);
      return confirmed;
    });
  });
}

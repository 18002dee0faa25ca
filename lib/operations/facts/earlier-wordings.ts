import { randomUUID } from "node:crypto";
import type { Actor } from "../../domain/access.ts";
import { isCodeCitation } from "../../domain/citation.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { editedBy } from "../memories/edits.ts";
import { evict } from "../memories/open-cache.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { linkReplaced } from "../memories/replacements.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { type Fact, openFact, refuseMachine, requireFact } from "./fact.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { deleteFactRows, retryOnConflict, updateFact, type Write, writeFacts } from "./write-facts.ts";

// A corrected fact keeps its id. What it said before goes on as a fact of its own, which the corrected one replaces. So
// recall gives each commit the wording that its code supports, by the rules of any replacement.

/** Returns the step that stores the copy, or null if no branch was getting these words. */
export async function prepareEarlierWording(context: Context, repository: Repository, fact: Fact) {
  const isServed = fact.state === "active" || fact.state === "superseded";
  if (!isServed || fact.citations.some((citation) => isCodeCitation(citation) && citation.unsupportedAt)) return null;
  // Following its pull request would move the copy to the new code too.
  const citations = fact.citations.map((cited) =>
    isCodeCitation(cited) ? { ...cited, pullNumber: undefined } : cited,
  );
  const head = await findCommit(context, repository);
  const verdict = await prepareVerdict(readerOf(context, repository), { ...fact, citations }, head);
  return async (write: Write, by: string): Promise<void> => {
    const { tx } = write;
    const { author: _, pendingEdit: __, ...columns } = fact;
    const copy = {
      ...columns,
      ...verdict(write),
      id: randomUUID(),
      earlierWordingOf: fact.earlierWordingOf ?? fact.id,
    };
    const votes = await tx.vote.findMany({ where: { memoryId: fact.id } });
    await tx.memory.createMany({ data: copy });
    await tx.vote.createMany({ data: votes.map((vote) => ({ ...vote, memoryId: copy.id })) });
    await tx.repository.update({
      where: { id: repository.id },
      data: { factCount: { increment: 1 } },
      select: { id: true },
    });
    await linkReplaced(context, tx, write.holder, fact.id, copy.id);
    await recordActivity(context, tx, copy, { cause: "corrected", by });
  };
}

/** Deletes all that a fact said before: the list of its wordings, the copies on other branches, and its quotes. */
export async function deleteFactWordings(context: Context, actor: Actor, id: string): Promise<void> {
  const access = await openFact(context, actor, id, "delete");
  const { repository } = access;
  const removed = await retryOnConflict(context, repository, id, async () => {
    const fact = await requireFact(context, repository, id);
    refuseMachine(access, fact, "edit");
    // A quote may put an earlier wording in other words, so all quotes go.
    const kept = fact.citations.filter(isCodeCitation);
    const citations = kept.length > 0 || fact.citations.length === 0 ? kept : [editedBy(actor)];
    const head = await findCommit(context, repository);
    const verdict = await prepareVerdict(readerOf(context, repository), { ...fact, citations }, head);
    return writeFacts(context, repository.id, async (write) => {
      const { tx } = write;
      await updateFact(tx, fact, verdict(write));
      await tx.wording.deleteMany({ where: { memoryId: id } });
      const copies = await deleteFactRows(tx, repository.id, { earlierWordingOf: id });
      const place = placeOfRepository(repository);
      await audit(
        context,
        tx,
        actor,
        { action: "memory.edited", targets: [id], details: { fields: ["wordings"] }, place },
        { action: "memory.deleted", targets: copies.map((copy) => copy.id), place },
      );
      await write.recheck([fact, ...copies]);
      return copies;
    });
  });
  evict(context, { scope: "repository", id: repository.id }, removed);
}

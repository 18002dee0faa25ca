import { personActor, roleAllows, voterOf } from "../../domain/access.ts";
import { isAsLearned } from "../../domain/learning.ts";
import type { Context } from "../context.ts";
import { factById } from "../facts/fact.ts";
import { untilSettled, updateFact, writeFacts } from "../facts/write-facts.ts";
import { removeLessons } from "../learning/lesson.ts";
import { type CommentEvent, isQuoteOf } from "../pulls/comment.ts";
import { unshelve } from "../recall/open-shelf.ts";
import { roleIn } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { prepareVerdict } from "../verdicts/stored-verdict.ts";
import { isUndecided, type Remark, remarkKey, updateConfidence } from "./remark.ts";

/** Takes back what a deleted or rewritten comment taught. The fact stays if anything else stands behind it. */
export async function withdrawRemark(context: Context, repository: Repository, remark: Remark, comment: CommentEvent) {
  const id = remark.memoryId;
  if (!id) return;
  const sender = personActor(comment.sender.userId, comment.sender.login);
  const author = voterOf(personActor(comment.author.userId, comment.author.login));
  const removed = await untilSettled(context, repository, id, async () => {
    const fact = await factById(context, repository, id);
    if (!fact || (comment.action !== "deleted" && !isUndecided(fact))) return [];
    const mayGo =
      isAsLearned(fact, "review") &&
      (fact.state === "suggested" || roleAllows(await roleIn(context, repository, sender), "delete"));
    const unquoted = fact.citations.filter((citation) => !isQuoteOf(comment, citation));
    const citations = unquoted.length > 0 ? unquoted : fact.citations;
    const verdict = await prepareVerdict(
      readerOf(context, repository),
      { ...fact, citations },
      await findCommit(context, repository),
    );
    return writeFacts(context, repository.id, async (write) => {
      const where = remarkKey(repository, comment);
      await write.tx.remark.updateMany({ where: { ...where, state: "taught" }, data: { state: "waiting" } });
      await write.tx.remark.updateMany({ where, data: { memoryId: null } });
      await updateFact(write.tx, fact, verdict(write));
      await updateConfidence(write.tx, id);
      const unendorsed = { id, remarks: { none: {} }, votes: { none: { up: true, voter: { not: author } } } };
      await write.recheck([fact]);
      return mayGo ? removeLessons(context, repository, write, unendorsed) : [];
    });
  });
  unshelve(context, { scope: "repository", id: repository.id }, removed);
}

import { personActor, roleAllows, voterOf } from "../../domain/access.ts";
import { isAsLearned } from "../../domain/learning.ts";
import type { Context } from "../context.ts";
import { factById } from "../facts/fact.ts";
import { prepareVerdict } from "../facts/stored-verdict.ts";
import { retryOnConflict, updateFact, writeFacts } from "../facts/write-facts.ts";
import { evict } from "../memories/open-cache.ts";
import { roleIn } from "../repositories/open-repository.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { type CommentEvent, isQuoteOf } from "./comment.ts";
import { deleteLearnedFacts } from "./learned-fact.ts";
import { isUndecided, type ReviewComment, reviewCommentKey, updateConfidence } from "./review-comment.ts";

/** Removes a deleted or rewritten comment from its fact. The fact stays if it has other comments or upvotes. */
export async function withdrawReviewComment(
  context: Context,
  repository: Repository,
  reviewComment: ReviewComment,
  comment: CommentEvent,
) {
  const id = reviewComment.memoryId;
  if (!id) return;
  const sender = personActor(comment.sender.userId, comment.sender.login);
  const author = voterOf(personActor(comment.author.userId, comment.author.login));
  const removed = await retryOnConflict(context, repository, id, async () => {
    const fact = await factById(context, repository, id);
    if (!fact || (comment.action !== "deleted" && !isUndecided(fact))) return [];
    const mayGo =
      isAsLearned(fact, "review") &&
      (fact.state === "suggested" || roleAllows(await roleIn(context, repository, sender), "delete"));
    const unquoted = fact.citations.filter((citation) => !isQuoteOf(comment, citation));
    const citations = unquoted.length > 0 ? unquoted : fact.citations;
    const head = await findCommit(context, repository);
    const verdict = await prepareVerdict(readerOf(context, repository), { ...fact, citations }, head);
    return writeFacts(context, repository.id, async (write) => {
      const where = reviewCommentKey(repository, comment);
      await write.tx.reviewComment.updateMany({ where: { ...where, state: "taught" }, data: { state: "waiting" } });
      await write.tx.reviewComment.updateMany({ where, data: { memoryId: null } });
      await updateFact(write.tx, fact, verdict(write));
      await updateConfidence(write.tx, id);
      const unendorsed = { id, reviewComments: { none: {} }, votes: { none: { up: true, voter: { not: author } } } };
      await write.recheck([fact]);
      return mayGo ? deleteLearnedFacts(context, repository, write, unendorsed) : [];
    });
  });
  evict(context, { scope: "repository", id: repository.id }, removed);
}

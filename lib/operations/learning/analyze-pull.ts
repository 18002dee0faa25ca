import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { analyzeComment } from "./analyze-comment.ts";
import { mayStateRule, newReviewComment, reviewCommentKey, triageOf } from "./review-comment.ts";

/** Fetches a pull request's review comments, and analyzes the unprocessed ones. Returns the number of suggestions. */
export async function analyzePull(context: Context, repository: Repository, pull: Pull): Promise<number> {
  const known = await context.db.reviewComment.findMany({
    where: { repositoryId: repository.id, pullNumber: pull.number },
  });
  // A comment whose encrypted body is still stored has its own job, with text that is at least as new.
  const settled = known.filter(
    ({ state, sealedComment }) => sealedComment || state === "taught" || state === "deleted",
  );
  let suggested = 0;
  for (const written of await context.github.reviewTexts(repository, pull.number)) {
    const comment = { ...written, action: "created", previousBody: undefined, sender: written.author } as const;
    if (settled.some(({ kind, commentId }) => kind === comment.kind && commentId === comment.id)) continue;
    if (!(await mayStateRule(context, repository, await triageOf(comment)))) continue;
    await context.db.reviewComment.createMany({
      data: newReviewComment(reviewCommentKey(repository, comment), comment),
      skipDuplicates: true,
    });
    if (await analyzeComment(context, { repository, pull, comment })) suggested++;
  }
  return suggested;
}

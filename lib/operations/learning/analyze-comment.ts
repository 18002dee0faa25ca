import { Prisma } from "../../db/generated/client.ts";
import { personActor, roleAllows } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { confidenceOf } from "../../domain/learning.ts";
import type { Pull } from "../../github/pulls.ts";
import { DURABLE_SCORE } from "../../learning/reviews/triage.ts";
import { rememberPerson } from "../accounts/sign-in.ts";
import type { Context } from "../context.ts";
import { factById } from "../facts/fact.ts";
import { retryOnConflict } from "../facts/write-facts.ts";
import { roleIn } from "../repositories/open-repository.ts";
import { loadRepository, type Repository } from "../repositories/repository.ts";
import type { CommentEvent } from "./comment.ts";
import { suggestRule, supportFact } from "./create-suggestion.ts";
import { unlessRefused } from "./learned-fact.ts";
import { proposalOf } from "./propose.ts";
import { findReviewComment, isUndecided, placeOf, reviewCommentKey, signalsOf, triageOf } from "./review-comment.ts";
import { isOrWasSensitive } from "./sensitive-file.ts";
import { withdrawReviewComment } from "./withdraw-review-comment.ts";

export interface CommentAnalysis {
  repository: Repository;
  pull: Pull;
  comment: CommentEvent;
}

/** Turns a recorded comment into a suggestion, into evidence for a fact, or into nothing. True if it made a suggestion. */
export function analyzeComment(context: Context, analysis: CommentAnalysis): Promise<boolean> {
  // Serialized, so that the second of two equal comments finds the first one's suggestion.
  return retryOnConflict(context, analysis.repository, "reviews", () => analyzeOnce(context, analysis));
}

async function analyzeOnce(context: Context, analysis: CommentAnalysis): Promise<boolean> {
  const { repository, pull, comment } = analysis;
  const key = reviewCommentKey(repository, comment);
  const reviewComment = await findReviewComment(context, key);
  if (!reviewComment || reviewComment.state === "deleted") return false;
  if (reviewComment.state === "taught") {
    // Editing the comment changes its suggestion only until someone has approved or edited that.
    const fact = reviewComment.memoryId && (await factById(context, repository, reviewComment.memoryId));
    if (comment.action !== "edited" || !fact || !isUndecided(fact)) return false;
  }

  const verdict = await triageOf(comment);
  const teaches = await mayTeach(context, analysis);
  const place = teaches ? placeOf(comment) : null;
  const signals = await signalsOf(context, repository, pull, place);
  // A borderline score is not enough if the pull request has closed without changing the lines.
  const confidence = confidenceOf([{ ...signals, score: verdict.score, authorId: reviewComment.authorId }]);
  const isRule = verdict.durable && confidence >= DURABLE_SCORE;
  const proposal = teaches ? await proposalOf(context, analysis, verdict.rule, isRule) : null;
  const isUnchanged = proposal?.isSameStatement && proposal.twinId === reviewComment.memoryId;
  if (!isUnchanged) await withdrawReviewComment(context, repository, reviewComment, comment);

  if (proposal) {
    const noted = { ...signals, score: verdict.score, place: place ?? Prisma.DbNull };
    const author = await rememberPerson(context, comment.author);
    const input = { ...analysis, ...proposal, noted, author };
    const taught = await unlessRefused(() =>
      proposal.twinId ? supportFact(context, input, proposal.twinId) : suggestRule(context, input),
    );
    if (taught) return !proposal.twinId;
  }
  await context.db.reviewComment.updateMany({ where: { ...key, state: "waiting" }, data: { state: "passed" } });
  return false;
}

/** Learn only from writers, and only from a comment that passes the guard and is not on a sensitive file. */
async function mayTeach(context: Context, { repository, pull, comment }: CommentAnalysis): Promise<boolean> {
  const { body, place, author } = comment;
  const isClean = await unlessRefused(() => {
    for (const text of [body, place?.path]) guardText("comment", text);
    return true;
  });
  if (!isClean) return false;
  if (!roleAllows(await roleIn(context, repository, personActor(author.userId, author.login)), "change")) return false;
  if (!place) return true;
  // Reload the policy: during a long backfill, sensitive paths may be added.
  const current = (await loadRepository(context, { id: repository.id })) ?? repository;
  return !(await isOrWasSensitive(context, current, pull, place));
}

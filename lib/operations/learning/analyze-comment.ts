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
import { type SuggestionInput, suggestRule, supportFact } from "./create-suggestion.ts";
import { unlessRefused } from "./learned-fact.ts";
import { proposalOf } from "./propose.ts";
import { findReviewComment, isUndecided, reviewCommentKey, triageOf } from "./review-comment.ts";
import { isSensitiveFile } from "./sensitive-file.ts";
import { placeOf, signalsOf } from "./signals.ts";
import { withdrawReviewComment } from "./withdraw-review-comment.ts";

export interface CommentAnalysis {
  repository: Repository;
  pull: Pull;
  comment: CommentEvent;
}

/** Makes a comment that has a row a suggestion, evidence for a fact, or nothing. True if it made a suggestion. */
export function analyzeComment(context: Context, analysis: CommentAnalysis): Promise<boolean> {
  // One at a time, so that the second of two comments that say the same finds the first.
  return retryOnConflict(context, analysis.repository, "reviews", () => analyzeOnce(context, analysis));
}

async function analyzeOnce(context: Context, analysis: CommentAnalysis): Promise<boolean> {
  const { repository, pull, comment } = analysis;
  const key = reviewCommentKey(repository, comment);
  const reviewComment = await findReviewComment(context, key);
  if (!reviewComment || reviewComment.state === "deleted") return false;
  if (reviewComment.state === "taught") {
    // An edit reaches a suggestion only until someone has decided on it.
    const fact = reviewComment.memoryId && (await factById(context, repository, reviewComment.memoryId));
    if (comment.action !== "edited" || !fact || !isUndecided(fact)) return false;
  }

  const verdict = triageOf(comment);
  const teaches = await mayTeach(context, analysis);
  const place = teaches ? placeOf(comment) : null;
  const signals = await signalsOf(context, repository, pull, place);
  // Words that only just pass are not enough where the pull request has already ended without heeding them.
  const confidence = confidenceOf([{ ...signals, score: verdict.score, authorId: reviewComment.authorId }]);
  const isRule = verdict.durable && confidence >= DURABLE_SCORE;
  const proposal = teaches ? await proposalOf(context, analysis, verdict.rule, isRule) : null;
  const isUnchanged = proposal?.isSameStatement && proposal.twinId === reviewComment.memoryId;
  if (!isUnchanged) await withdrawReviewComment(context, repository, reviewComment, comment);

  if (proposal) {
    const noted = { ...signals, score: verdict.score, place: place ?? Prisma.DbNull };
    const input: SuggestionInput = {
      ...analysis,
      ...proposal,
      noted,
      author: await rememberPerson(context, comment.author),
    };
    const taught = await unlessRefused(() =>
      proposal.twinId ? supportFact(context, input, proposal.twinId) : suggestRule(context, input),
    );
    if (taught) return !proposal.twinId;
  }
  await context.db.reviewComment.updateMany({ where: { ...key, state: "waiting" }, data: { state: "passed" } });
  return false;
}

/** Only writers teach, and only by a comment that could be stored whole and is on no sensitive file. */
async function mayTeach(context: Context, { repository, pull, comment }: CommentAnalysis): Promise<boolean> {
  const { body, place, author } = comment;
  const isClean = await unlessRefused(() => {
    for (const text of [body, place?.path]) guardText("comment", text);
    return true;
  });
  if (!isClean) return false;
  if (!roleAllows(await roleIn(context, repository, personActor(author.userId, author.login)), "change")) return false;
  if (!place) return true;
  // A backfill runs for long, and must heed a glob that was added meanwhile.
  const current = (await loadRepository(context, { id: repository.id })) ?? repository;
  return !(await isSensitiveFile(context, current, pull, place));
}

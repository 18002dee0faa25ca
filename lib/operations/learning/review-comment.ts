import { inSlices } from "../../base/work.ts";
import { anchorAt } from "../../citations/anchor.ts";
import { trackAnchor } from "../../citations/track.ts";
import type { Tx } from "../../db/database.ts";
import type { ReviewComment } from "../../db/generated/client.ts";
import { isUnchanged, type LineRange } from "../../domain/citation.ts";
import { parseCommentCommand } from "../../domain/comment-command.ts";
import { confidenceOf, isAsLearned, type Signals } from "../../domain/learning.ts";
import type { Pull } from "../../github/pulls.ts";
import { compilePatterns } from "../../learning/reviews/grammar.ts";
import { BORDERLINE_SCORE, triage } from "../../learning/reviews/triage.ts";
import type { Triage } from "../../learning/reviews/verdict.ts";
import type { Context } from "../context.ts";
import type { Fact } from "../facts/fact.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import type { CommentEvent } from "./comment.ts";
import { mayConsultModel } from "./consult-model.ts";
import { unlessRefused } from "./learned-fact.ts";

/** A model also sees comments that the classifier doubts, but not plain chatter. */
const WORTH_ASKING_SCORE = BORDERLINE_SCORE / 2;

export type { ReviewComment };

type ReviewCommentKey = Pick<ReviewComment, "repositoryId" | "kind" | "commentId">;

export function reviewCommentKey(
  repository: { id: bigint },
  comment: Pick<CommentEvent, "kind" | "id">,
): ReviewCommentKey {
  return { repositoryId: repository.id, kind: comment.kind, commentId: comment.id };
}

export function findReviewComment(context: Context, key: ReviewCommentKey): Promise<ReviewComment | null> {
  return context.db.reviewComment.findUnique({ where: { repositoryId_kind_commentId: key } });
}

/** A comment with an `/ibid` command is not analyzed. */
export async function triageOf(comment: CommentEvent, body = comment.body): Promise<Triage> {
  if (parseCommentCommand(body)) return { durable: false, score: 0 };
  await inSlices(compilePatterns());
  const { place, diffHunk, threadId, id } = comment;
  return triage({ body, path: place?.path, diffHunk, isReply: threadId !== null && threadId !== id });
}

/** A test on the text alone, which saves most comments a row, a job and a call to GitHub. */
export async function mayStateRule(context: Context, repository: Repository, { rule, score }: Triage) {
  return rule !== undefined || (score >= WORTH_ASKING_SCORE && (await mayConsultModel(context, repository)));
}

export function newReviewComment(key: ReviewCommentKey, { pullNumber, author, revisedAt }: CommentEvent) {
  return { ...key, pullNumber, authorId: author.userId, revisedAt, state: "waiting" as const };
}

/** Ibid's own suggestion from a review, which nobody has approved or edited yet. */
export function isUndecided(fact: Fact): boolean {
  return fact.state === "suggested" && isAsLearned(fact, "review");
}

/** Call it whenever a suggestion's comments, or what their pull requests show, have changed. */
export async function updateConfidence(tx: Tx, memoryId: string): Promise<void> {
  const reviewComments = await tx.reviewComment.findMany({ where: { memoryId } });
  if (reviewComments.length === 0) return;
  await tx.learnedFact.updateMany({
    where: { memoryId, kind: "review" },
    data: { confidence: confidenceOf(reviewComments) },
  });
}

export type CommentedPlace = { commit: string; path: string; range: LineRange };

/** Null unless the comment is on lines that the pull request has, and so could change. */
export function placeOf({ place }: CommentEvent): CommentedPlace | null {
  return place?.range && !place.inBase ? { commit: place.commit, path: place.path, range: place.range } : null;
}

export async function signalsOf(
  context: Context,
  repository: Repository,
  pull: Pull,
  place: CommentedPlace | null,
): Promise<Omit<Signals, "pullNumber">> {
  return {
    outcome: pull.open ? "open" : pull.mergeCommit ? "merged" : "abandoned",
    linesChanged: place && (await unlessRefused(() => changedSince(context, repository, pull, place))),
  };
}

async function changedSince(context: Context, repository: Repository, pull: Pull, place: CommentedPlace) {
  if (place.commit === pull.headCommit) return false;
  const reader = readerOf(context, repository);
  const from = await findCommit(context, repository, place.commit);
  const to = await findCommit(context, repository, pull.headCommit);
  const entry = from && (await reader.entry(from, place.path));
  if (!from || !to || !entry) return null;
  const { status } = await trackAnchor(reader, await anchorAt(reader, "", from, { ...place, entry }), to);
  return status === "unknown" ? null : !isUnchanged(status);
}

import { type CommentChange, type RepositoryContext, repositoryEvent } from "../shapes/events.ts";
import { issueCommentJson, issueJson, pullJson, reviewCommentJson, reviewJson } from "../shapes/pulls.ts";
import type { WebhookEvent } from "../webhooks.ts";
import type { World } from "../world.ts";
import { publish } from "./publish.ts";
import { pullOf } from "./pulls.ts";
import { type Comment, type Pull, type Repository, type Review, type ReviewComment, timestamp } from "./state.ts";

/** What differs between comments on code and comments on the conversation. */
export interface CommentKind<Kind extends Comment> {
  all(repository: Repository): Kind[];
  json(world: World, repository: Repository, comment: Kind): object;
  event(context: RepositoryContext, comment: Kind, change: CommentChange): WebhookEvent[];
}

export const REVIEW_COMMENTS: CommentKind<ReviewComment> = {
  all: (repository) => repository.reviewComments,
  json: reviewCommentJson,
  event: (context, comment, change) =>
    repositoryEvent(context, "pull_request_review_comment", {
      ...change,
      comment: reviewCommentJson(context.world, context.repository, comment),
      pull_request: pullJson(context.world, context.repository, pullOf(context.repository, comment.pullNumber)),
    }),
};

export const ISSUE_COMMENTS: CommentKind<Comment> = {
  all: (repository) => repository.issueComments,
  json: issueCommentJson,
  event: (context, comment, change) =>
    repositoryEvent(context, "issue_comment", {
      ...change,
      comment: issueCommentJson(context.world, context.repository, comment),
      issue: issueJson(context.world, context.repository, pullOf(context.repository, comment.pullNumber)),
    }),
};

export function draftComment({ world, sender }: RepositoryContext, pull: Pull, body: string): Comment {
  const now = timestamp();
  return { id: world.nextId(), pullNumber: pull.number, author: sender, body, createdAt: now, updatedAt: now };
}

export function addComment<Kind extends Comment>(
  context: RepositoryContext,
  kind: CommentKind<Kind>,
  comment: Kind,
): Promise<void> {
  kind.all(context.repository).push(comment);
  return publish(context.world, kind.event(context, comment, { action: "created" }));
}

export function addReview(context: RepositoryContext, review: Review, comments: ReviewComment[]): Promise<void> {
  const { world, repository } = context;
  repository.reviews.push(review);
  repository.reviewComments.push(...comments);
  return publish(world, [
    ...repositoryEvent(context, "pull_request_review", {
      action: "submitted",
      // Unlike the API, webhooks give the state in lower case and null for no text.
      review: {
        ...reviewJson(world, repository, review),
        state: review.state.toLowerCase(),
        body: review.body || null,
      },
      pull_request: pullJson(world, repository, pullOf(repository, review.pullNumber)),
    }),
    ...comments.flatMap((comment) => REVIEW_COMMENTS.event(context, comment, { action: "created" })),
  ]);
}

import { type CommentChange, repositoryEvent, type Scene } from "../shapes/events.ts";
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
  event(scene: Scene, comment: Kind, change: CommentChange): WebhookEvent[];
}

export const REVIEW_COMMENTS: CommentKind<ReviewComment> = {
  all: (repository) => repository.reviewComments,
  json: reviewCommentJson,
  event: (scene, comment, change) =>
    repositoryEvent(scene, "pull_request_review_comment", {
      ...change,
      comment: reviewCommentJson(scene.world, scene.repository, comment),
      pull_request: pullJson(scene.world, scene.repository, pullOf(scene.repository, comment.pullNumber)),
    }),
};

export const ISSUE_COMMENTS: CommentKind<Comment> = {
  all: (repository) => repository.issueComments,
  json: issueCommentJson,
  event: (scene, comment, change) =>
    repositoryEvent(scene, "issue_comment", {
      ...change,
      comment: issueCommentJson(scene.world, scene.repository, comment),
      issue: issueJson(scene.world, scene.repository, pullOf(scene.repository, comment.pullNumber)),
    }),
};

export function draftComment({ world, sender }: Scene, pull: Pull, body: string): Comment {
  const now = timestamp();
  return { id: world.nextId(), pullNumber: pull.number, author: sender, body, createdAt: now, updatedAt: now };
}

export function addComment<Kind extends Comment>(scene: Scene, kind: CommentKind<Kind>, comment: Kind): Promise<void> {
  kind.all(scene.repository).push(comment);
  return publish(scene.world, kind.event(scene, comment, { action: "created" }));
}

export function addReview(scene: Scene, review: Review, comments: ReviewComment[]): Promise<void> {
  const { world, repository } = scene;
  repository.reviews.push(review);
  repository.reviewComments.push(...comments);
  return publish(world, [
    ...repositoryEvent(scene, "pull_request_review", {
      action: "submitted",
      // Unlike the API, webhooks give the state in lower case and null for no text.
      review: {
        ...reviewJson(world, repository, review),
        state: review.state.toLowerCase(),
        body: review.body || null,
      },
      pull_request: pullJson(world, repository, pullOf(repository, review.pullNumber)),
    }),
    ...comments.flatMap((comment) => REVIEW_COMMENTS.event(scene, comment, { action: "created" })),
  ]);
}

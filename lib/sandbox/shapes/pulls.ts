import { grantedRole } from "../model/access.ts";
import { accountOf, belongsTo } from "../model/accounts.ts";
import type { Comment, LineRange, Pull, Repository, Review, ReviewComment, State } from "../model/state.ts";
import type { World } from "../world.ts";
import { accountJson } from "./accounts.ts";
import { repositoryJson, repositoryUrls } from "./repositories.ts";
import type { Rest } from "./schemas.ts";

/** The fragments of GitHub's links to each kind of comment. */
export const ANCHORS = { review: "pullrequestreview-", reviewComment: "discussion_r", issueComment: "issuecomment-" };

function association(state: State, repository: Repository, login: string): Rest<"author-association"> {
  if (repository.owner === login) return "OWNER";
  if (belongsTo(accountOf(state, repository.owner), login)) return "MEMBER";
  return grantedRole(state, repository, login) ? "COLLABORATOR" : "NONE";
}

function authoredJson(world: World, repository: Repository, { id, author }: Pull | Comment) {
  return {
    id,
    node_id: `N_${id}`,
    user: accountJson(world, author),
    author_association: association(world.state, repository, author),
  };
}

function pullUrls(world: World, repository: Repository, number: number) {
  const { api, web } = repositoryUrls(world, repository);
  return { api, pull: `${api}/pulls/${number}`, issue: `${api}/issues/${number}`, web: `${web}/pull/${number}` };
}

/** The fields that a pull request shares with the issue that GitHub keeps behind it. */
function threadJson(world: World, repository: Repository, pull: Pull) {
  return {
    ...authoredJson(world, repository, pull),
    number: pull.number,
    title: pull.title,
    body: pull.body,
    state: pull.closedAt ? "closed" : "open",
    draft: false,
    locked: false,
    html_url: pullUrls(world, repository, pull.number).web,
    created_at: pull.createdAt,
    updated_at: pull.updatedAt,
    closed_at: pull.closedAt,
  } as const satisfies Rest<"issue">;
}

export function pullJson(world: World, repository: Repository, pull: Pull) {
  const urls = pullUrls(world, repository, pull.number);
  const branchJson = ({ ref, sha }: Pull["head"], { owner }: { owner: string }) => ({
    ref,
    sha,
    label: `${owner}:${ref}`,
    user: accountJson(world, owner),
  });
  const home = pull.fork ?? repository;
  const headRepository = world.state.repositories.find(({ id }) => id === home.id);
  // The REST schema has no null for a deleted fork, though GitHub sends it.
  const headRepo = (headRepository ? repositoryJson(world, headRepository) : null) as ReturnType<typeof repositoryJson>;
  return {
    ...threadJson(world, repository, pull),
    url: urls.pull,
    issue_url: urls.issue,
    head: { ...branchJson(pull.head, home), repo: headRepo },
    base: { ...branchJson(pull.base, repository), repo: repositoryJson(world, repository) },
    merged: pull.merge !== null,
    merged_at: pull.merge && pull.closedAt,
    merged_by: pull.merge && accountJson(world, pull.merge.by),
    merge_commit_sha: pull.merge?.sha ?? null,
  } satisfies Rest<"pull-request"> & { merge_commit_sha: string | null };
}

export function issueJson(world: World, repository: Repository, pull: Pull) {
  const urls = pullUrls(world, repository, pull.number);
  return {
    ...threadJson(world, repository, pull),
    url: urls.issue,
    pull_request: { url: urls.pull, html_url: urls.web, merged_at: pull.merge && pull.closedAt },
  } satisfies Rest<"issue">;
}

function commentJson(world: World, repository: Repository, comment: Comment) {
  const { body, createdAt, updatedAt } = comment;
  return { ...authoredJson(world, repository, comment), body, created_at: createdAt, updated_at: updatedAt };
}

export function issueCommentJson(world: World, repository: Repository, comment: Comment) {
  const urls = pullUrls(world, repository, comment.pullNumber);
  return {
    ...commentJson(world, repository, comment),
    url: `${urls.api}/issues/comments/${comment.id}`,
    html_url: `${urls.web}#${ANCHORS.issueComment}${comment.id}`,
    issue_url: urls.issue,
  } satisfies Rest<"issue-comment">;
}

function startLine(lines: LineRange | null): number | null {
  return lines && lines.start < lines.end ? lines.start : null;
}

export function reviewCommentJson(world: World, repository: Repository, comment: ReviewComment) {
  const urls = pullUrls(world, repository, comment.pullNumber);
  const { original, current, side } = comment;
  const placeJson = {
    path: comment.path,
    diff_hunk: comment.diffHunk,
    subject_type: original.lines ? "line" : "file",
    side,
    start_side: startLine(original.lines) ? side : null,
    commit_id: current.commitId,
    start_line: startLine(current.lines),
    original_commit_id: original.commitId,
    original_start_line: startLine(original.lines),
  } as const satisfies Rest<"pull-request-review-comment">;
  // The REST schema has no null for these two, though GitHub sends it.
  const lastLines = { line: current.lines?.end ?? null, original_line: original.lines?.end ?? null };
  return {
    ...({
      ...commentJson(world, repository, comment),
      ...placeJson,
      url: `${urls.api}/pulls/comments/${comment.id}`,
      html_url: `${urls.web}#${ANCHORS.reviewComment}${comment.id}`,
      pull_request_url: urls.pull,
      pull_request_review_id: comment.reviewId,
      in_reply_to_id: comment.inReplyTo,
    } satisfies Rest<"pull-request-review-comment">),
    ...(lastLines satisfies Partial<Record<keyof Rest<"pull-request-review-comment">, number | null>>),
  };
}

export function reviewJson(world: World, repository: Repository, review: Review) {
  const urls = pullUrls(world, repository, review.pullNumber);
  return {
    ...authoredJson(world, repository, review),
    body: review.body,
    state: review.state,
    commit_id: review.commitId,
    submitted_at: review.createdAt,
    html_url: `${urls.web}#${ANCHORS.review}${review.id}`,
    pull_request_url: urls.pull,
  } satisfies Rest<"pull-request-review">;
}

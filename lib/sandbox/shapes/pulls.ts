import { grantedRole } from "../model/access.ts";
import { accountOf, BOT, belongsTo } from "../model/accounts.ts";
import type { Comment, LineRange, Pull, Repository, Review, ReviewComment, State } from "../model/state.ts";
import type { World } from "../world.ts";
import { accountJson, appJson } from "./accounts.ts";
import { hrefs, linksUnder } from "./links.ts";
import { repositoryJson, repositoryUrls } from "./repositories.ts";
import type { Rest } from "./schemas.ts";

/** The fragments of GitHub's links to each kind of comment. */
export const ANCHORS = { review: "pullrequestreview-", reviewComment: "discussion_r", issueComment: "issuecomment-" };

/** Fields that GitHub always sends, for things that the sandbox does not model. Ibid takes a diff's size from git. */
const UNMODELLED_THREAD = { active_lock_reason: null, assignee: null, assignees: [], labels: [], milestone: null };
const UNMODELLED_PULL = {
  additions: 0,
  auto_merge: null,
  changed_files: 0,
  commits: 0,
  deletions: 0,
  maintainer_can_modify: false,
  mergeable: null,
  mergeable_state: "unknown",
  requested_reviewers: [],
  requested_teams: [],
};
const NO_REACTIONS = {
  total_count: 0,
  "+1": 0,
  "-1": 0,
  laugh: 0,
  hooray: 0,
  confused: 0,
  heart: 0,
  rocket: 0,
  eyes: 0,
};

function reactionsJson(url: string) {
  return { url: `${url}/reactions`, ...NO_REACTIONS } satisfies Rest<"reaction-rollup">;
}

function countOn({ number }: Pull, comments: Comment[]): number {
  return comments.filter(({ pullNumber }) => pullNumber === number).length;
}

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
  const urls = pullUrls(world, repository, pull.number);
  return {
    ...authoredJson(world, repository, pull),
    ...UNMODELLED_THREAD,
    number: pull.number,
    title: pull.title,
    body: pull.body,
    state: pull.closedAt ? "closed" : "open",
    draft: false,
    locked: false,
    html_url: urls.web,
    comments: countOn(pull, repository.issueComments),
    comments_url: `${urls.issue}/comments`,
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
  const links = {
    commits: `${urls.pull}/commits`,
    review_comment: `${urls.api}/pulls/comments{/number}`,
    review_comments: `${urls.pull}/comments`,
    statuses: `${urls.api}/statuses/${pull.head.sha}`,
  };
  return {
    ...threadJson(world, repository, pull),
    ...UNMODELLED_PULL,
    url: urls.pull,
    issue_url: urls.issue,
    diff_url: `${urls.web}.diff`,
    patch_url: `${urls.web}.patch`,
    commits_url: links.commits,
    review_comment_url: links.review_comment,
    review_comments_url: links.review_comments,
    statuses_url: links.statuses,
    _links: hrefs({ ...links, self: urls.pull, html: urls.web, issue: urls.issue, comments: `${urls.issue}/comments` }),
    review_comments: countOn(pull, repository.reviewComments),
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
    ...linksUnder(urls.issue, { events: "events", labels: "labels{/name}" }),
    repository_url: urls.api,
    reactions: reactionsJson(urls.issue),
    pull_request: { url: urls.pull, html_url: urls.web, merged_at: pull.merge && pull.closedAt },
  } satisfies Rest<"issue">;
}

function commentJson(world: World, repository: Repository, comment: Comment) {
  const { body, createdAt, updatedAt } = comment;
  return { ...authoredJson(world, repository, comment), body, created_at: createdAt, updated_at: updatedAt };
}

export function issueCommentJson(world: World, repository: Repository, comment: Comment) {
  const urls = pullUrls(world, repository, comment.pullNumber);
  const url = `${urls.api}/issues/comments/${comment.id}`;
  return {
    ...commentJson(world, repository, comment),
    url,
    reactions: reactionsJson(url),
    performed_via_github_app: comment.author === BOT.login ? appJson(world) : null,
    html_url: `${urls.web}#${ANCHORS.issueComment}${comment.id}`,
    issue_url: urls.issue,
  } satisfies Rest<"issue-comment">;
}

function startLine(lines: LineRange | null): number | null {
  return lines && lines.start < lines.end ? lines.start : null;
}

export function reviewCommentJson(world: World, repository: Repository, comment: ReviewComment) {
  const urls = pullUrls(world, repository, comment.pullNumber);
  const url = `${urls.api}/pulls/comments/${comment.id}`;
  const html = `${urls.web}#${ANCHORS.reviewComment}${comment.id}`;
  const { original, current, side } = comment;
  // The deprecated offset in the diff. The hunk ends at the comment's line, so this is exact in a file's first hunk.
  const position = Math.max(comment.diffHunk.split("\n").length - 1, 1);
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
      url,
      html_url: html,
      _links: hrefs({ self: url, html, pull_request: urls.pull }),
      reactions: reactionsJson(url),
      position,
      original_position: position,
      pull_request_url: urls.pull,
      pull_request_review_id: comment.reviewId,
      in_reply_to_id: comment.inReplyTo,
    } satisfies Rest<"pull-request-review-comment">),
    ...(lastLines satisfies Partial<Record<keyof Rest<"pull-request-review-comment">, number | null>>),
  };
}

export function reviewJson(world: World, repository: Repository, review: Review) {
  const urls = pullUrls(world, repository, review.pullNumber);
  const html = `${urls.web}#${ANCHORS.review}${review.id}`;
  return {
    ...authoredJson(world, repository, review),
    body: review.body,
    state: review.state,
    commit_id: review.commitId,
    submitted_at: review.createdAt,
    html_url: html,
    _links: hrefs({ html, pull_request: urls.pull }),
    pull_request_url: urls.pull,
  } satisfies Rest<"pull-request-review">;
}

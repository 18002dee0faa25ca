import { type Client, PAGE_SIZE } from "./client.ts";
import { address, type RepositoryAddress } from "./directory.ts";
import { CACHED } from "./etag-cache.ts";
import type { User } from "./written-comments.ts";

export interface Pull {
  number: number;
  open: boolean;
  headCommit: string;
  baseCommit: string;
  /** Null until it is merged. */
  mergeCommit: string | null;
  fromFork: boolean;
}

/** Where a reply goes: under a review comment, or in the pull request's conversation. */
export interface Thread {
  pullNumber: number;
  reviewCommentId: bigint | null;
}

export function createPulls(client: Client) {
  return {
    async pull(repository: RepositoryAddress, number: number): Promise<Pull | null> {
      const query = { ...address(repository), pull_number: number, ...CACHED };
      const pull = await client.read(repository, ({ pulls }) => pulls.get(query));
      if (!pull) return null;
      return {
        number,
        open: pull.state === "open",
        headCommit: pull.head.sha,
        baseCommit: pull.base.sha,
        // Before the merge, this field names a trial merge.
        mergeCommit: pull.merged ? pull.merge_commit_sha : null,
        fromFork: pull.head.repo?.id !== pull.base.repo.id,
      };
    },

    /** Null if the thread is gone. */
    async postComment(repository: RepositoryAddress, thread: Thread, body: string): Promise<bigint | null> {
      const { pullNumber, reviewCommentId } = thread;
      const fields = { ...address(repository), body };
      const reply = { ...fields, pull_number: pullNumber, comment_id: Number(reviewCommentId) };
      const comment = await client.write<{ id: number }>(repository, ({ pulls, issues }) =>
        reviewCommentId
          ? pulls.createReplyForReviewComment(reply)
          : issues.createComment({ ...fields, issue_number: pullNumber }),
      );
      return comment && BigInt(comment.id);
    },

    async updateComment(repository: RepositoryAddress, thread: Thread, id: bigint, body: string): Promise<void> {
      const fields = { ...address(repository), comment_id: Number(id), body };
      await client.write<unknown>(repository, ({ pulls, issues }) =>
        thread.reviewCommentId ? pulls.updateReviewComment(fields) : issues.updateComment(fields),
      );
    },

    async hasComment(repository: RepositoryAddress, kind: "review_comment" | "issue_comment", id: bigint) {
      const query = { ...address(repository), comment_id: Number(id) };
      const comment = await client.read<unknown>(repository, ({ pulls, issues }) =>
        kind === "review_comment" ? pulls.getReviewComment(query) : issues.getComment(query),
      );
      return comment !== null;
    },

    secondsUntilWrite: client.secondsUntilWrite,

    async findBotComment(repository: RepositoryAddress, thread: Thread, marker: string): Promise<bigint | null> {
      const query = { ...address(repository), per_page: PAGE_SIZE };
      const ids = await client.list(
        repository,
        ({ paginate, pulls, issues }) =>
          thread.reviewCommentId
            ? paginate.iterator(pulls.listReviewComments, { ...query, pull_number: thread.pullNumber })
            : paginate.iterator(issues.listComments, { ...query, issue_number: thread.pullNumber }),
        ({ id, user, body }: { id: number; user: User | null; body?: string }) =>
          user?.type === "Bot" && body?.includes(marker) ? BigInt(id) : null,
      );
      return ids[0] ?? null;
    },
  };
}

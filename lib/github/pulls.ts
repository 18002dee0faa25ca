import type { components } from "@octokit/openapi-types";
import type { Client } from "./client.ts";
import { address, type RepositoryAddress } from "./directory.ts";

type Schemas = components["schemas"];

export interface Pull {
  number: number;
  open: boolean;
  headCommit: string;
  baseCommit: string;
  /** Null until it is merged. */
  mergeCommit: string | null;
  fromFork: boolean;
}

/** Where an answer goes: under a review comment, or in the pull request's conversation. */
export interface Thread {
  pullNumber: number;
  reviewCommentId: bigint | null;
}

export type Pulls = ReturnType<typeof createPulls>;

export function createPulls(client: Client) {
  const area = (thread: Thread) => `/repos/{owner}/{repo}/${thread.reviewCommentId ? "pulls" : "issues"}`;

  return {
    async pull(repository: RepositoryAddress, number: number): Promise<Pull | null> {
      const path = "/repos/{owner}/{repo}/pulls/{number}";
      const pull = await client.get<Schemas["pull-request"]>(repository, path, { ...address(repository), number });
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
      const replies = thread.reviewCommentId ? `/${thread.reviewCommentId}/replies` : "";
      const route = `POST ${area(thread)}/${thread.pullNumber}/comments${replies}`;
      const comment = await client.send<{ id: number }>(repository, route, { ...address(repository), body });
      return comment && BigInt(comment.id);
    },

    async updateComment(repository: RepositoryAddress, thread: Thread, id: bigint, body: string): Promise<void> {
      await client.send(repository, `PATCH ${area(thread)}/comments/${id}`, { ...address(repository), body });
    },

    async hasComment(repository: RepositoryAddress, kind: "review_comment" | "issue_comment", id: bigint) {
      const route = `GET /repos/{owner}/{repo}/${kind === "review_comment" ? "pulls" : "issues"}/comments/${id}`;
      // Not through `get`, whose cache would keep its text.
      return (await client.send(repository, route, address(repository))) !== null;
    },

    secondsUntilWrite: client.secondsUntilWrite,

    async findBotComment(repository: RepositoryAddress, thread: Thread, marker: string): Promise<bigint | null> {
      const path = `${area(thread)}/${thread.pullNumber}/comments`;
      const comments = await client.list<Schemas["issue-comment"]>(repository, path, address(repository));
      const found = comments.find((comment) => comment.user?.type === "Bot" && comment.body?.includes(marker));
      return found ? BigInt(found.id) : null;
    },
  };
}

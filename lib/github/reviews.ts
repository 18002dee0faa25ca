import { type Client, PAGE_SIZE } from "./client.ts";
import { address, type RepositoryAddress } from "./directory.ts";
import { readReview, readReviewComment, type WrittenComment } from "./written-comments.ts";

/** Merged pull requests and their reviews, for backfills. */
export function createReviews(client: Client) {
  return {
    /** One page, from 1, the most recently updated first. `listed` counts the earlier pages too. */
    async closedPulls(repository: RepositoryAddress, page: number) {
      const order = { sort: "updated", direction: "desc" } as const;
      const query = { ...address(repository), ...order, per_page: PAGE_SIZE, page };
      const closed = await client.page(repository, ({ pulls }) => pulls.list({ ...query, state: "closed" }));
      return {
        merged: closed.items.filter((pull) => pull.merged_at).map(({ number }) => number),
        listed: page * PAGE_SIZE,
        isLast: closed.items.length < PAGE_SIZE,
      };
    },

    /** People's review comments and submitted reviews. */
    async reviewTexts(repository: RepositoryAddress, number: number): Promise<WrittenComment[]> {
      const query = { ...address(repository), pull_number: number, per_page: PAGE_SIZE };
      const comments = await client.list(
        repository,
        ({ paginate, pulls }) => paginate.iterator(pulls.listReviewComments, query),
        (comment) => readReviewComment(comment, number),
      );
      const reviews = await client.list(
        repository,
        ({ paginate, pulls }) => paginate.iterator(pulls.listReviews, query),
        (review) => (["PENDING", "DISMISSED"].includes(review.state) ? null : readReview(review, number)),
      );
      return [...comments, ...reviews];
    },
  };
}

import type { components } from "@octokit/openapi-types";
import type { Client } from "./client.ts";
import { address, type RepositoryAddress } from "./directory.ts";
import { secondsUntil } from "./failures.ts";
import { readReview, readReviewComment, type WrittenComment } from "./written-comments.ts";

type Schemas = components["schemas"];

const PAGE_SIZE = 100;
const PULLS = "/repos/{owner}/{repo}/pulls";

export type Reviews = ReturnType<typeof createReviews>;

/** What a backfill reads. */
export function createReviews(client: Client) {
  return {
    /** One page, from 1, the most recently updated first. `listed` counts the earlier pages too. */
    async closedPulls(repository: RepositoryAddress, page: number) {
      const query = { state: "closed", sort: "updated", direction: "desc", per_page: PAGE_SIZE, page };
      // Not through `get`, whose cache would keep these large pages.
      const pulls = await client.send<Schemas["pull-request-simple"][]>(repository, `GET ${PULLS}`, {
        ...address(repository),
        ...query,
      });
      return {
        merged: (pulls ?? []).filter((pull) => pull.merged_at).map(({ number }) => number),
        listed: page * PAGE_SIZE,
        isLast: (pulls?.length ?? 0) < PAGE_SIZE,
      };
    },

    /** People's review comments and submitted reviews. */
    async reviewTexts(repository: RepositoryAddress, number: number): Promise<WrittenComment[]> {
      const parameters = { ...address(repository), number };
      const comments = await client.list<Schemas["pull-request-review-comment"]>(
        repository,
        `${PULLS}/{number}/comments`,
        parameters,
      );
      const reviews = await client.list<Schemas["pull-request-review"]>(
        repository,
        `${PULLS}/{number}/reviews`,
        parameters,
      );
      return [
        ...comments.map((comment) => readReviewComment(comment, number)),
        ...reviews
          .filter(({ state }) => state !== "PENDING" && state !== "DISMISSED")
          .map((review) => readReview(review, number)),
      ].filter((written) => written !== null);
    },

    /** Asking costs no request. Null where there is no limit, as Enterprise Server allows. */
    async rateLimit(installation: { installationId: bigint }) {
      const core = (await client.send<Schemas["rate-limit-overview"]>(installation, "GET /rate_limit", {}))?.resources
        .core;
      return core && { limit: core.limit, remaining: core.remaining, resetInSeconds: secondsUntil(core.reset) };
    },
  };
}

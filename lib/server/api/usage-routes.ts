import { z } from "zod";
import { route } from "./route.ts";
import { entityScopes, repositoryScope } from "./scopes.ts";

const day = z.object({
  date: z.iso.date(),
  recalls: z.int(),
  deliveries: z.int().describe("Facts given to agents."),
  withheld: z.int().describe("Stale facts that a recall would otherwise have given."),
  warnedPulls: z.int().describe("Pull requests that were first told of a stale fact."),
  answeredRechecks: z.int(),
});

const usage = z
  .object({
    days: z.array(day).describe("The last 30 days in UTC, oldest first."),
    unconnected: z
      .object({ count: z.int(), repositories: z.array(z.object({ owner: z.string(), name: z.string() })) })
      .describe("The repositories without a recall in those days. The first 500 are named."),
  })
  .meta({ id: "Usage" });

export const usageRoutes = [repositoryScope, ...entityScopes].map(({ title, path, keyOf }) =>
  route(`GET ${path}/usage`, `get${title}Usage`, "See what memory did, by day", {
    response: usage,
    handle: (operations, input) => operations.getUsage(input.actor, keyOf(input)),
  }),
);

import { Hono } from "hono";
import { z } from "zod";
import { GRAPHQL_PATHS } from "../faults.ts";
import { HttpError } from "../http-error.ts";
import { accountOf, enterpriseOf, findAccount } from "../model/accounts.ts";
import { type Caller, identifyCaller } from "../model/callers.ts";
import { rateLimitHeaders, spend } from "../model/rate-limits.ts";
import type { State } from "../model/state.ts";
import type { World } from "../world.ts";
import { answerError, readBody } from "./context.ts";

const PAGE_SIZE = 100;
const OWNERS_SELECTION = `{
  organization(login: $login) {
    databaseId
    enterpriseOwners(first: ${PAGE_SIZE}, after: $after) { nodes { databaseId login } pageInfo { hasNextPage endCursor } }
  }
}`;

const graphqlRequest = z.object({ query: z.string().default(""), variables: z.unknown().optional() });
const ownersVariables = z.object({ login: z.string(), after: z.string().nullish() });

/** Spacing and commas mean nothing in GraphQL. */
function tokensOf(source: string): string {
  return source.match(/\w+|[^\s,]/g)?.join(" ") ?? "";
}

function isOwnersQuery(query: string): boolean {
  return tokensOf(query.replace(/^\s*query\b[^{]*/, "")) === tokensOf(OWNERS_SELECTION);
}

function failure(type: string, message: string, path = ["organization"]) {
  return { data: { organization: null }, errors: [{ type, path, message }] };
}

function enterpriseOwners(state: State, caller: Caller, { login, after }: z.output<typeof ownersVariables>) {
  const organization = findAccount(state, login);
  if (organization?.type !== "Organization") {
    return failure("NOT_FOUND", `Could not resolve to an Organization with the login of '${login}'.`);
  }
  const path = ["organization", "enterpriseOwners"];
  const isOwnToken = caller.kind === "installation" && caller.installation.account === organization.login;
  if (!isOwnToken || state.hidesEnterpriseOwners)
    return failure("FORBIDDEN", "Resource not accessible by integration", path);
  const start = after ? Number(/^cursor:(\d+)$/.exec(Buffer.from(after, "base64").toString())?.[1]) : 0;
  if (Number.isNaN(start)) return failure("INVALID_CURSOR_ARGUMENTS", `${after} is not a valid cursor.`, path);

  const owners = enterpriseOf(state, organization)?.owners ?? [];
  const nodes = owners
    .slice(start, start + PAGE_SIZE)
    .map((owner) => ({ databaseId: accountOf(state, owner).id, login: owner }));
  const end = start + nodes.length;
  const pageInfo = { hasNextPage: end < owners.length, endCursor: nodes.length > 0 ? btoa(`cursor:${end}`) : null };
  return { data: { organization: { databaseId: organization.id, enterpriseOwners: { nodes, pageInfo } } } };
}

/** GitHub's GraphQL API, for the one question that REST cannot answer: who owns an organization's enterprise. */
export function createGraphqlRoutes({ state, rateLimits }: World) {
  return new Hono().onError(answerError).on("POST", GRAPHQL_PATHS, async (c) => {
    const caller = identifyCaller(state, c.req.header("authorization"));
    if (caller.kind === "anonymous") throw new HttpError(401, "Requires authentication");
    if (caller.kind === "installation") {
      const budget = rateLimits.budgetOf(caller.installation.id, "graphql");
      const message = spend(budget, caller.installation.id);
      if (message) return c.json({ errors: [{ type: "RATE_LIMITED", message }] }, 200, rateLimitHeaders(budget));
    }
    const { query, variables } = await readBody(c, graphqlRequest);
    if (!isOwnersQuery(query)) return c.json({ errors: [{ message: `The sandbox knows only ${OWNERS_SELECTION}` }] });
    const { data } = ownersVariables.safeParse(variables);
    if (!data) return c.json({ errors: [{ message: "Variable $login or $after was provided an invalid value" }] });
    return c.json(enterpriseOwners(state, caller, data));
  });
}

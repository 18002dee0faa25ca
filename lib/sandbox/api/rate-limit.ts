import { createHash } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { requireCaller } from "../model/callers.ts";
import { rateLimitHeaders, spend } from "../model/rate-limits.ts";
import type { Rest } from "../shapes/schemas.ts";
import type { ApiEnv } from "./context.ts";

/** As on GitHub, an ETag holds only for the token that it was given to. */
export const answerConditionally: MiddlewareHandler = async (c, next) => {
  await next();
  if (c.req.method !== "GET" || c.res.status !== 200) return;
  const body = Buffer.from(await c.res.arrayBuffer());
  const hash = createHash("sha256").update(c.req.header("authorization") ?? "");
  const etag = `W/"${hash.update(body).digest("hex")}"`;
  c.res = c.req.header("if-none-match") === etag ? new Response(null, { status: 304 }) : new Response(body, c.res);
  c.res.headers.set("etag", etag);
};

function answerRateLimit(c: Context<ApiEnv>): Response {
  const { installation } = requireCaller(c.var.caller, "installation");
  const { limit, used, reset } = c.var.world.rateLimits.budgetOf(installation.id);
  const core = { limit, used, reset, remaining: Math.max(0, limit - used) } satisfies Rest<"rate-limit">;
  return c.json({ resources: { core, search: { limit: 30, used: 0, reset, remaining: 30 } }, rate: core });
}

/** Every answer to an installation counts, errors and redirects too, except a 304 and `GET /rate_limit`. */
export const limitRate: MiddlewareHandler<ApiEnv> = async (c, next) => {
  const { world, caller } = c.var;
  if (c.req.path.endsWith("/v3/rate_limit")) return answerRateLimit(c);
  if (caller.kind !== "installation") return next();
  const budget = world.rateLimits.budgetOf(caller.installation.id);
  const message = spend(budget, caller.installation.id);
  if (message) return c.json({ message }, 403, rateLimitHeaders(budget));
  await next();
  if (c.res.status === 304) Object.assign(budget, { used: Math.max(0, budget.used - 1), free: budget.free + 1 });
  for (const [name, value] of Object.entries(rateLimitHeaders(budget))) c.res.headers.set(name, value);
};

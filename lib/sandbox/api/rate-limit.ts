import type { MiddlewareHandler } from "hono";
import { found } from "../http-error.ts";
import type { Rest } from "../shapes/schemas.ts";
import type { ApiEnv } from "./context.ts";

/** Without a limit, `GET /rate_limit` answers 404, as an Enterprise Server does that has none. */
export const limitRate: MiddlewareHandler<ApiEnv> = async (c, next) => {
  const { world, caller } = c.var;
  const budget = world.rateLimit;
  const now = Date.now() / 1000;
  if (budget && now >= budget.reset) Object.assign(budget, { used: 0, reset: Math.ceil(now) + budget.windowSeconds });
  if (c.req.path.endsWith("/v3/rate_limit")) {
    const { limit, used, reset } = found(budget);
    const core = { limit, used, reset, remaining: limit - used } satisfies Rest<"rate-limit">;
    return c.json({ resources: { core }, rate: core });
  }
  if (!budget || caller.kind !== "installation") return next();
  if (budget.used < budget.limit) {
    budget.used++;
    return next();
  }
  budget.refused++;
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${budget.reset}` };
  return c.json({ message: "API rate limit exceeded" }, 403, headers);
};

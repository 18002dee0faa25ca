import { setTimeout as delay } from "node:timers/promises";
import type { Context, MiddlewareHandler } from "hono";

export interface Fault {
  /** `lost-response` handles the request and then responds 502. */
  kind: "slow" | "failing" | "rate-limited" | "lost-response";
  /** Matched against "METHOD /path", with and without the API prefix. Absent matches every request. */
  match?: RegExp;
  /** The delay of `slow`, or the Retry-After of `rate-limited`. One second by default. */
  delayMs?: number;
  /** How many requests it applies to. Unlimited by default. */
  times?: number;
}

export const API_PREFIX = "/api/v3";
/** The GraphQL paths of Enterprise Server and of github.com. */
export const GRAPHQL_PATHS = ["/api/graphql", `${API_PREFIX}/graphql`];

function rateLimited(c: Context, waitMs: number): Response {
  const seconds = Math.ceil(waitMs / 1000);
  const message = "API rate limit exceeded";
  const headers = {
    "retry-after": String(seconds),
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000) + seconds),
  };
  if (GRAPHQL_PATHS.includes(c.req.path)) return c.json({ errors: [{ type: "RATE_LIMITED", message }] }, 200, headers);
  return c.json({ message }, c.req.path.startsWith(API_PREFIX) ? 403 : 429, headers);
}

export function createFaults(closing: AbortSignal) {
  let faults: (Fault & { times: number })[] = [];

  function takeFault({ req }: Context): Fault | undefined {
    const shortPath = GRAPHQL_PATHS.includes(req.path) ? "/graphql" : req.path.replace(API_PREFIX, "");
    const spellings = [req.path, shortPath].map((path) => `${req.method} ${path}`);
    const fault = faults.findLast(
      ({ match, times }) => times > 0 && (!match || spellings.some((request) => request.search(match) >= 0)),
    );
    if (fault) fault.times -= 1;
    return fault;
  }

  const middleware: MiddlewareHandler = async (c, next) => {
    const { kind, delayMs = 1000 } = takeFault(c) ?? {};
    if (kind === "failing") return c.json({ message: "Server Error" }, 500);
    if (kind === "rate-limited") return rateLimited(c, delayMs);
    if (kind === "slow") await delay(delayMs, undefined, { signal: closing });
    await next();
    if (kind !== "lost-response") return;
    await c.res.body?.cancel();
    // Cleared first, or Hono would copy the lost answer's headers into the new one.
    c.res = undefined;
    c.res = Response.json({ message: "Bad Gateway" }, { status: 502 });
  };

  return {
    middleware,
    /** Faults add up; the latest that matches a request applies. */
    set(fault: Fault): void {
      faults.push({ ...fault, times: fault.times ?? Number.POSITIVE_INFINITY });
    },
    clear(): void {
      faults = [];
    },
  };
}

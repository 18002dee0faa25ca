/** What one installation has used of one API's limit. */
export interface Budget {
  limit: number;
  windowSeconds: number;
  used: number;
  /** In seconds since 1970. */
  reset: number;
  refused: number;
  /** Conditional requests that were answered 304, and so were free. */
  free: number;
}

export type RateLimits = ReturnType<typeof createRateLimits>;

/** Each installation has GitHub's smallest limit for REST, and another for GraphQL. */
export function createRateLimits() {
  const budgets = new Map<string, Budget>();
  return {
    budgetOf(installationId: number, api: "core" | "graphql" = "core"): Budget {
      const key = `${installationId} ${api}`;
      const budget = budgets.get(key) ?? { limit: 5000, windowSeconds: 3600, used: 0, reset: 0, refused: 0, free: 0 };
      const now = Date.now() / 1000;
      if (now >= budget.reset) Object.assign(budget, { used: 0, reset: Math.ceil(now) + budget.windowSeconds });
      budgets.set(key, budget);
      return budget;
    },
    reset: () => budgets.clear(),
  };
}

export function rateLimitHeaders({ limit, used, reset }: Budget): Record<string, string> {
  return {
    "x-ratelimit-limit": `${limit}`,
    "x-ratelimit-used": `${used}`,
    "x-ratelimit-remaining": `${Math.max(0, limit - used)}`,
    "x-ratelimit-reset": `${reset}`,
  };
}

/** Counts a request. If the limit is reached, it returns GitHub's message instead. */
export function spend(budget: Budget, installationId: number): string | undefined {
  if (budget.used < budget.limit) return void budget.used++;
  budget.refused++;
  return `API rate limit exceeded for installation ID ${installationId}.`;
}

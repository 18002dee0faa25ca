import type { AccountPolicy } from "./policy.ts";

export const retentionRange = { min: 7, max: 180 } as const;

/** The default for facts, and the fixed period for preferences. */
export const DEFAULT_RETENTION_DAYS = 90;

export interface Retention {
  days: number;
  setBy: { level: "enterprise" | "organization"; name: string } | null;
}

/** How long a fact is kept after an upvote. If both levels set a period, the shorter wins. */
export function retentionOf({ login, retentionDays: own, enterprise }: AccountPolicy): Retention {
  const above = enterprise?.retentionDays;
  if (enterprise && above && (own === null || above < own)) {
    return { days: above, setBy: { level: "enterprise", name: enterprise.slug } };
  }
  if (own === null) return { days: DEFAULT_RETENTION_DAYS, setBy: null };
  return { days: own, setBy: { level: "organization", name: login } };
}

import { agentNames } from "./agent-names.ts";
import { type Moment, moments } from "./moment.ts";
import type { Recollection } from "./recall.ts";

/** A hook's moments, and an agent's own recalls: for a `task` or files, or a bare `request`. */
export const usageMoments = [...moments, "task", "request"] as const;
export type UsageMoment = (typeof usageMoments)[number];

/** A fixed list, since a client's own name for itself is free text. `mcp` is any other MCP client. */
export const usageClients = [...agentNames, "mcp", "cli", "api"] as const;
export type UsageClient = (typeof usageClients)[number];

/** What is counted for each repository and day. */
export const usageFigures = ["recalls", "deliveries", "withheld", "warnedPulls", "answeredRechecks"] as const;
export type UsageFigure = (typeof usageFigures)[number];

export const NO_USAGE = { recalls: 0, deliveries: 0, withheld: 0, warnedPulls: 0, answeredRechecks: 0 };

/** How many days the charts show. A repository without a recall in that time has no agent connected. */
export const CHARTED_DAYS = 30;

/** What one recall gave an agent, by id. */
export interface Delivered {
  facts: string[];
  preferences: string[];
  moment: UsageMoment;
  withheld: number;
}

export function deliveredBy(
  { moment, query, paths }: { moment?: Moment; query?: string; paths?: string[] },
  { facts, preferences, withheld }: Pick<Recollection, "facts" | "preferences" | "withheld">,
): Delivered {
  return {
    facts: facts.map(({ id }) => id),
    preferences: preferences.map(({ id }) => id),
    withheld,
    moment: moment ?? (query?.trim() || paths?.length ? "task" : "request"),
  };
}

/** At the others, a fact comes because it ranks high, and counting that would keep it there. */
export function isMatch(moment: UsageMoment): boolean {
  return moment !== "start" && moment !== "request";
}

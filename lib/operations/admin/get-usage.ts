import type { Repositories } from "../../db/count-queries.ts";
import { findUnconnected, sumUsageByDay } from "../../db/usage-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { NO_USAGE } from "../../domain/usage.ts";
import { type EntityKey, openEntity } from "../accounts/open-entity.ts";
import type { Context } from "../context.ts";
import { chartedDays } from "../memories/usage.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";

const LISTED_REPOSITORIES = 500;

type UsageKey = EntityKey | { type: "repository"; name: RepositoryKey };

/** What the facts of a repository, an organization or an enterprise did on each of the charted days. */
export async function getUsage(context: Context, actor: Actor, key: UsageKey) {
  const repositories: Repositories =
    key.type === "repository"
      ? { ids: [(await openRepository(context, actor, key.name, "browse")).repository.id] }
      : { accountIds: (await openEntity(context, actor, key, "oversee")).organizations.map(({ id }) => id) };
  const { firstDay, days } = chartedDays(context);
  const sums = await sumUsageByDay(context.db, repositories, firstDay);
  const byDay = new Map(sums.map(({ day, ...figures }) => [day, figures]));
  const unconnected = await findUnconnected(context.db, repositories, firstDay, LISTED_REPOSITORIES);
  return {
    days: days.map(({ day, date }) => ({ date, ...NO_USAGE, ...byDay.get(day) })),
    unconnected: {
      count: unconnected[0]?.total ?? 0,
      repositories: unconnected.map(({ owner, name }) => ({ owner, name })),
    },
  };
}

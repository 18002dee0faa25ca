import { addDays, DAY_MS, dayOf } from "../../base/clock.ts";
import { countMemories } from "../../db/count-queries.ts";
import { type DayCount, surveyFacts } from "../../db/overview-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { type Verdict, verdicts } from "../../domain/citation.ts";
import { type EntityKey, openEntity } from "../accounts/open-entity.ts";
import type { Context } from "../context.ts";
import { holdingsOf } from "../repositories/open-scope.ts";

const WEEKS = 13;
const SOON_DAYS = 14;
const SHOWN_REPOSITORIES = 10;

export type RepositoryFigures = Awaited<ReturnType<typeof summarizeEntity>>["largestRepositories"][number];

/** The console's heading. It also authorizes the viewer. */
export async function describeEntity(context: Context, actor: Actor, key: EntityKey) {
  const { type, name, organizations } = await openEntity(context, actor, key, "oversee");
  return { type, name, organizations: organizations.map(({ login }) => login) };
}

/** The overview's figures. Facts are the active ones, with their verdicts on each default branch. */
export async function summarizeEntity(context: Context, actor: Actor, key: EntityKey) {
  const entity = await openEntity(context, actor, key, "oversee");
  const logins = new Map(entity.organizations.map(({ id, login }) => [id, login]));
  const ids = [...logins.keys()];
  const now = context.clock.now();
  const preferences = await countMemories(context.db, holdingsOf(entity, "preferences"), now);
  const firstDay = dayOf(now) + 1 - 7 * WEEKS;
  const survey = await surveyFacts(context.db, ids, { now, soon: addDays(now, SOON_DAYS), firstDay });

  const withFacts = survey.repositories
    .map(({ accountId, name, countByVerdict, expiring }) => {
      const facts = sum(Object.values(countByVerdict));
      return { owner: logins.get(accountId) ?? "", name, facts, countByVerdict, expiringSoon: expiring };
    })
    .filter(({ facts }) => facts > 0);
  const countByVerdict: Partial<Record<Verdict, number>> = {};
  for (const verdict of verdicts) {
    const count = sum(withFacts.map((figures) => figures.countByVerdict[verdict] ?? 0));
    if (count > 0) countByVerdict[verdict] = count;
  }
  const largest = (figure: "facts" | "expiringSoon") =>
    withFacts
      .filter((figures) => figures[figure] > 0)
      .sort((a, b) => b[figure] - a[figure] || a.name.localeCompare(b.name))
      .slice(0, SHOWN_REPOSITORIES);

  return {
    countByVerdict,
    suggested: sum(survey.repositories.map(({ suggested }) => suggested)),
    repositories: await context.db.repository.count({ where: { ownerId: { in: ids }, slug: { not: null } } }),
    repositoriesWithFacts: withFacts.length,
    largestRepositories: largest("facts"),
    /** Oldest first, of the facts that are still stored. The last week ends with today. */
    createdByWeek: byWeek(survey.days, "creation", firstDay),
    /** The first week begins with today. */
    expiringByWeek: byWeek(survey.days, "expiry", dayOf(now)),
    expiringSoon: {
      days: SOON_DAYS,
      count: sum(withFacts.map(({ expiringSoon }) => expiringSoon)),
      repositories: largest("expiringSoon"),
    },
    preferences: { count: preferences.memories, people: preferences.authors },
  };
}

/** A week is seven whole days in UTC. */
function byWeek(days: DayCount[], milestone: DayCount["milestone"], firstDay: number) {
  return Array.from({ length: WEEKS }, (_, index) => {
    const start = firstDay + 7 * index;
    const within = days.filter((row) => row.milestone === milestone && row.day >= start && row.day < start + 7);
    return { start: new Date(start * DAY_MS).toISOString(), count: sum(within.map(({ count }) => count)) };
  });
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

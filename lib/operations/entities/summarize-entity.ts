import { addDays } from "../../base/clock.ts";
import { countFactsByRepository, countFactsByWeek } from "../../db/overview-queries.ts";
import type { Actor } from "../../domain/access.ts";
import type { Verdict } from "../../domain/citation.ts";
import type { Context } from "../context.ts";
import { type EntityKey, openEntity } from "./open-entity.ts";
import { memoriesOf, unexpired } from "./open-scope.ts";

const WEEKS = 13;
const SOON_DAYS = 14;
const SHOWN_REPOSITORIES = 10;

type VerdictCounts = Partial<Record<Verdict, number>>;

export interface RepositoryFigures {
  owner: string;
  name: string;
  facts: number;
  countByVerdict: VerdictCounts;
  expiringSoon: number;
}

/** For the console's heading, and to find out whether the viewer may see it. */
export async function describeEntity(context: Context, actor: Actor, key: EntityKey) {
  const { type, name, organizations } = await openEntity(context, actor, key, "oversee");
  return { type, name, organizations: organizations.map(({ login }) => login) };
}

/** The overview's figures. Facts are the active ones, with their verdicts on each default branch. */
export async function summarizeEntity(context: Context, actor: Actor, key: EntityKey) {
  const entity = await openEntity(context, actor, key, "oversee");
  const logins = new Map(entity.organizations.map(({ id, login }) => [id, login]));
  const [ids, now] = [[...logins.keys()], context.clock.now()];

  const counts = await countFactsByRepository(context.db, ids, now, addDays(now, SOON_DAYS));
  const countByVerdict: VerdictCounts = {};
  const byName = new Map<string, RepositoryFigures>();
  for (const { accountId, name, verdict, count, expiring } of counts.filter(({ state }) => state === "active")) {
    const owner = logins.get(accountId) ?? "";
    const figures = byName.get(`${owner}/${name}`) ?? { owner, name, facts: 0, countByVerdict: {}, expiringSoon: 0 };
    byName.set(`${owner}/${name}`, figures);
    figures.countByVerdict[verdict] = count;
    figures.facts += count;
    figures.expiringSoon += expiring;
    countByVerdict[verdict] = (countByVerdict[verdict] ?? 0) + count;
  }
  const largest = (figure: "facts" | "expiringSoon") =>
    [...byName.values()]
      .filter((figures) => figures[figure] > 0)
      .sort((a, b) => b[figure] - a[figure] || a.name.localeCompare(b.name))
      .slice(0, SHOWN_REPOSITORIES);

  const weekly = await countFactsByWeek(context.db, ids, now);
  const weeks = Array.from({ length: WEEKS }, (_, index) => index);
  const week = (offset: number, rows: { count: number }[]) => ({
    start: addDays(now, 7 * offset).toISOString(),
    count: sum(rows.map(({ count }) => count)),
  });
  const people = await context.db.memory.groupBy({
    by: ["authorId"],
    where: { AND: [memoriesOf(entity, "preferences"), unexpired(context)] },
    _count: true,
  });
  return {
    countByVerdict,
    suggested: sum(counts.filter(({ state }) => state === "suggested").map(({ count }) => count)),
    repositories: await context.db.repository.count({ where: { ownerId: { in: ids }, slug: { not: null } } }),
    repositoriesWithFacts: byName.size,
    largestRepositories: largest("facts"),
    /** Oldest first, of the facts that are still stored. */
    createdByWeek: weeks.toReversed().map((age) =>
      week(
        -age - 1,
        weekly.filter((row) => row.age === age),
      ),
    ),
    expiringByWeek: weeks.map((left) =>
      week(
        left,
        weekly.filter((row) => row.left === left),
      ),
    ),
    expiringSoon: {
      days: SOON_DAYS,
      count: sum([...byName.values()].map(({ expiringSoon }) => expiringSoon)),
      repositories: largest("expiringSoon"),
    },
    preferences: { count: sum(people.map(({ _count }) => _count)), people: people.length },
  };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

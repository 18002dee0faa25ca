import { isIbidError } from "../../base/errors.ts";
import { readCatchUp } from "../../db/catch-up-queries.ts";
import { isReconciling } from "../../db/job-queries.ts";
import { MISSED, settleArrivals } from "../../db/missed-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { pageRequest } from "../../domain/requests.ts";
import { refusalOf, unlessUnavailable } from "../../github/failures.ts";
import { requireOperator } from "../accounts/operators.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";

export const installationStates = ["served", "not_allowed", "suspended", "on_enterprise"] as const;

const LIST = "installations";
const GITHUB_PAGE_SIZE = 100;
const UNCHECKED = { requests: null, limitedUntil: null, refusal: null };

/** Asked of GitHub, since Ibid stores nothing of an account that it does not serve. */
export async function listInstallations(context: Context, actor: Actor, input: unknown) {
  requireOperator(context, actor);
  const { db } = context;
  const { limit, cursor } = parseRequest(pageRequest, input);
  const first: [page: number, size: number] = [1, Math.min(limit, GITHUB_PAGE_SIZE)];
  const [page, size] = readCursor<typeof first>(context, LIST, cursor) ?? first;
  const { installations, isLast } = await context.github.installationsPage(page, size);
  const accounts = await db.account.findMany({
    where: { installationId: { in: installations.map(({ id }) => id) } },
    select: { installationId: true, _count: { select: { repositories: { where: { slug: { not: null } } } } } },
  });
  const { progress } = await readCatchUp(db);
  return {
    items: await Promise.all(
      installations.map(async (installation) => {
        const caughtUpAt = progress[`installation ${installation.id}`]?.at;
        const state = stateOf(context, installation);
        return {
          id: `${installation.id}`,
          account: installation.name,
          state,
          repositories:
            accounts.find(({ installationId }) => installationId === installation.id)?._count.repositories ?? 0,
          caughtUpAt: caughtUpAt ? new Date(caughtUpAt) : null,
          ...(state === "served" ? await checkAccess(context, installation.id) : UNCHECKED),
        };
      }),
    ),
    nextCursor: isLast ? null : writeCursor(context, LIST, [page + 1, size]),
    catchUp: await getCatchUp(context, actor),
  };
}

/** Needs nothing of GitHub, so that an operator can see it during an outage. */
export async function getCatchUp(context: Context, actor: Actor) {
  requireOperator(context, actor);
  const { db } = context;
  const { reconciledAt, deliveriesSeenUntil } = await readCatchUp(db);
  await settleArrivals(db);
  return {
    running: await isReconciling(db),
    startedAt: reconciledAt,
    deliveriesSeenUntil,
    missedDeliveries: await db.failedJob.count({ where: { name: MISSED, givenUp: false } }),
  };
}

/** Asked of GitHub now, so that every replica tells the same and nothing outlasts its cause. */
async function checkAccess({ github, clock }: Context, installationId: bigint) {
  const budget = await unlessUnavailable(github.rateLimit({ installationId }));
  const failure = await github.probe({ installationId }).catch((error) => {
    if (isIbidError(error, "github_unavailable")) return error;
    throw error;
  });
  const seconds = failure?.retryAfterSeconds;
  return {
    requests: budget ? { used: budget.limit - budget.remaining, limit: budget.limit } : null,
    limitedUntil: seconds ? new Date(clock.now().getTime() + seconds * 1000) : null,
    refusal: refusalOf(failure) ?? null,
  };
}

function stateOf(
  context: Context,
  { name, onEnterprise, suspended }: { name: string; onEnterprise: boolean; suspended: boolean },
): (typeof installationStates)[number] {
  if (onEnterprise) return "on_enterprise";
  if (!serves(context, name)) return "not_allowed";
  return suspended ? "suspended" : "served";
}

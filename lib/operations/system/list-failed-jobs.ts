import type { FailedJob, Prisma } from "../../db/generated/client.ts";
import { SETTLED } from "../../db/missed-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { pageRequest } from "../../domain/requests.ts";
import { requireOperator } from "../accounts/operators.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { SHOWN_FROM_ATTEMPT } from "./supervise-job.ts";
import { tidyFailedJobs } from "./tidy-failed-jobs.ts";

const LIST = "failed jobs";

/** The table also holds missed webhooks whose redelivery is in progress or done. */
export const keepsFailing = {
  name: { not: SETTLED },
  OR: [{ givenUp: true }, { attempts: { gte: SHOWN_FROM_ATTEMPT } }],
} satisfies Prisma.FailedJobWhereInput;

/** The latest failure first. */
export async function listFailedJobs(context: Context, actor: Actor, input: unknown) {
  requireOperator(context, actor);
  const { limit, cursor } = parseRequest(pageRequest, input);
  const [failedAt, id] = readCursor<[string, string]>(context, LIST, cursor) ?? [];
  await tidyFailedJobs(context);
  const after = failedAt ? { OR: [{ failedAt: { lt: failedAt } }, { failedAt, id: { lt: id } }] } : {};
  const rows = await context.db.failedJob.findMany({
    where: { AND: [keepsFailing, after] },
    orderBy: [{ failedAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: await present(context, rows.slice(0, limit)),
    nextCursor: last ? writeCursor(context, LIST, [last.failedAt, last.id]) : null,
  };
}

function subjectOf({ key, data }: FailedJob) {
  const { deliveryId, event, repositoryId } = data as Record<string, string | undefined>;
  const idIn = (kind: string) => (key.startsWith(`${kind} `) ? /\d+/.exec(key)?.[0] : undefined);
  return { deliveryId, event, repositoryId: repositoryId ?? idIn("repository"), installationId: idIn("installation") };
}

async function present({ db }: Context, rows: FailedJob[]) {
  const subjects = rows.map(subjectOf);
  const all = (field: keyof (typeof subjects)[number]) => subjects.flatMap((subject) => subject[field] ?? []);
  const repositories = await db.repository.findMany({
    where: { id: { in: all("repositoryId").map(BigInt) } },
    select: { id: true, slug: true },
  });
  const accounts = await db.account.findMany({
    where: { installationId: { in: all("installationId").map(BigInt) } },
    select: { installationId: true, login: true },
  });
  const deliveries = await db.delivery.findMany({
    where: { id: { in: all("deliveryId") } },
    select: { id: true, event: true },
  });
  return rows.map((row) => {
    const { id, name: kind, attempts, cause, givenUp, failedAt, retriedAt } = row;
    const { deliveryId = null, event, repositoryId, installationId } = subjectOf(row);
    const about =
      repositories.find((repository) => `${repository.id}` === repositoryId)?.slug ??
      accounts.find((account) => `${account.installationId}` === installationId)?.login;
    return {
      ...{ id, kind, attempts, cause, givenUp, failedAt, retriedAt, deliveryId },
      about: about ?? null,
      event: event ?? deliveries.find((delivery) => delivery.id === deliveryId)?.event ?? null,
    };
  });
}

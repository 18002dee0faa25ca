import { IbidError } from "../../base/errors.ts";
import type { FailedJob, Prisma } from "../../db/generated/client.ts";
import { retryJobNow } from "../../db/job-queries.ts";
import { MISSED, SETTLED } from "../../db/missed-queries.ts";
import type { JobData, JobName } from "../../db/queue.ts";
import type { Actor } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { pageRequest } from "../../domain/requests.ts";
import { requireOperator } from "../accounts/operators.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { askForDelivery, askForMissed, GONE } from "./redeliver.ts";
import { SHOWN_FROM_ATTEMPT, tidyFailedJobs } from "./supervise-job.ts";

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

async function openFailedJob(context: Context, actor: Actor, id: string): Promise<FailedJob> {
  requireOperator(context, actor);
  // First record jobs that the queue has just given up, or they would reappear after the retry.
  await tidyFailedJobs(context);
  const failed = isId(id) && (await context.db.failedJob.findFirst({ where: { id, ...keepsFailing } }));
  if (!failed) throw new IbidError("not_found", "No failing job has this id. It may have succeeded since.");
  return failed;
}

export async function retryJob(context: Context, actor: Actor, id: string): Promise<void> {
  const failed = await openFailedJob(context, actor, id);
  const name = failed.name as JobName;
  if (failed.name === MISSED) {
    if (!(await askForMissed(context, failed))) throw new IbidError("conflict", GONE);
  } else if (!failed.givenUp && (await retryJobNow(context.db, name, id))) {
    await context.db.failedJob.updateMany({ where: { id }, data: { retriedAt: context.clock.now() } });
    context.queue.wake(name);
  } else if (name === "delivery") {
    if (!(await askForDelivery(context, failed))) throw new IbidError("conflict", GONE);
  } else await queueAgain(context, name, failed);
  context.log.info({ job: failed.name, id, operator: actor.login }, "an operator retried a job");
}

async function queueAgain(context: Context, name: JobName, { id, key, data }: FailedJob): Promise<void> {
  if (name === "reply") await requireReplyText(context, data as JobData["reply"]);
  await context.db.$transaction(async (tx) => {
    if ((await tx.failedJob.deleteMany({ where: { id } })).count === 0) return;
    if (name === "backfill") {
      const { repositoryId, runId } = data as JobData["backfill"];
      const where = { repositoryId: BigInt(repositoryId), runId, state: "failed" } as const;
      await tx.backfill.updateMany({ where, data: { state: "running" } });
    }
    await context.queue.add(tx, name, key, data as JobData[JobName]);
  });
  context.queue.wake(name);
}

async function requireReplyText(context: Context, { repositoryId, kind, commentId }: JobData["reply"]): Promise<void> {
  const where = { repositoryId: BigInt(repositoryId), kind, commentId: BigInt(commentId), sealedReply: { not: null } };
  if ((await context.db.command.count({ where })) > 0) return;
  throw new IbidError(
    "conflict",
    "The reply's text was erased when its job was given up. The command itself was carried out, so dismiss this.",
  );
}

/** A job that is still being tried goes on, and is listed again if it fails again. */
export async function dismissJob(context: Context, actor: Actor, id: string): Promise<void> {
  const { name } = await openFailedJob(context, actor, id);
  const { failedJob } = context.db;
  await (name === MISSED
    ? failedJob.updateMany({ where: { id }, data: { name: SETTLED } })
    : failedJob.deleteMany({ where: { id } }));
  context.log.info({ job: name, id, operator: actor.login }, "an operator dismissed a job");
}

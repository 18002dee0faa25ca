import { collectAbandonedJobs, dropRedeliveredJobs } from "../../db/job-queries.ts";
import { settleArrivals } from "../../db/missed-queries.ts";
import type { Context } from "../context.ts";

const NEVER_ENDED = "Its last attempt never ended: the server stopped, or it ran for over an hour.";

/** Records jobs that failed without running their handler's cleanup, and deletes entries that have been resolved. */
export async function tidyFailedJobs({ db, clock }: Context): Promise<void> {
  await db.$transaction(async (tx) => {
    const abandoned = await collectAbandonedJobs(tx, NEVER_ENDED, clock.now());
    const ids = abandoned.flatMap(({ data }) => data.deliveryId ?? []);
    // A body is kept only until its job is given up, and only a delivery that failed is taken again.
    const where = { id: { in: ids }, state: "waiting" } as const;
    if (ids.length > 0) await tx.delivery.updateMany({ where, data: { state: "failed", sealedBody: null } });
  });
  await dropRedeliveredJobs(db);
  await settleArrivals(db);
}

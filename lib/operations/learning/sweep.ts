import type { JobData } from "../../db/queue.ts";
import { DEFAULT_BACKFILL_PULLS } from "../../domain/learning-requests.ts";
import { READER_VERSION } from "../../learning/read-file-facts.ts";
import { serves } from "../accounts/served-accounts.ts";
import type { Context } from "../context.ts";
import {
  beginBackfill,
  IN_BULK,
  mayLearn,
  queueFirstReading,
  requestSweep,
  wakeLearning,
} from "../repositories/request-learning.ts";

const BATCH_SIZE = 500;

/** Starts the reading and the backfill of every unarchived repository that may learn and still lacks one. */
export async function sweepRepositories(context: Context, job: JobData["sweep"]): Promise<void> {
  const ownerId = job.ownerId === undefined ? undefined : BigInt(job.ownerId);
  const unread = { NOT: { reading: { readerVersion: READER_VERSION } } };
  const due = {
    ownerId,
    slug: { not: null },
    archived: false,
    learningEnabled: true,
    OR: [unread, { backfill: null }],
  };
  for (let after: bigint | undefined = 0n; after !== undefined; ) {
    const rows = await context.db.repository.findMany({
      where: { ...due, id: { gt: after } },
      include: { owner: { include: { enterprise: true } }, reading: true, backfill: { select: { state: true } } },
      orderBy: { id: "asc" },
      take: BATCH_SIZE,
    });
    for (const { owner: account, ...row } of rows) {
      if (!serves(context, account.login) || !mayLearn({ ...row, account })) continue;
      await context.db.$transaction(async (tx) => {
        if (row.reading?.readerVersion !== READER_VERSION) await queueFirstReading(context, tx, row.id, IN_BULK);
        if (!row.backfill) await beginBackfill(context, tx, row, DEFAULT_BACKFILL_PULLS, IN_BULK);
      });
    }
    wakeLearning(context);
    after = rows[BATCH_SIZE - 1]?.id as bigint | undefined;
  }
}

/** After an upgrade to a new reader, the files are read again at once, and not at the next nightly sweep. */
export async function sweepIfReaderIsNew(context: Context): Promise<void> {
  const outdated = await context.db.reading.findFirst({
    where: { readerVersion: { not: READER_VERSION }, repository: { archived: false } },
  });
  if (outdated) await requestSweep(context);
}

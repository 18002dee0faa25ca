import type { Tx } from "./database.ts";

export interface InstallationProgress {
  /** When it was last reconciled. */
  at: string;
  /** Pushes before this time have been processed. */
  pushesSeenUntil: string;
}

/** A scan of GitHub's delivery log in progress: its cursor, and the newest entry when it began. */
export interface Scan {
  cursor: string;
  newest: string;
}

type Progress = { scan?: Scan | null } & { [installation: `installation ${string}`]: InstallationProgress | undefined };

export async function readCatchUp(db: Tx) {
  const row = await db.catchUp.findUnique({ where: { id: 1 } });
  const { deliveriesSeenUntil = null, reconciledAt = null } = row ?? {};
  return { deliveriesSeenUntil, reconciledAt, progress: (row?.progress ?? {}) as Progress };
}

/** Merges into the saved progress, since jobs on several servers write this row. A null removes its key. */
export async function saveCatchUp(
  db: Tx,
  progress: { [Key in keyof Progress]: Progress[Key] | null },
  { deliveriesSeenUntil, reconciledAt }: { deliveriesSeenUntil?: Date; reconciledAt?: Date } = {},
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "CatchUp" AS saved (id, progress, "deliveriesSeenUntil", "reconciledAt")
    VALUES (1, ${JSON.stringify(progress)}::jsonb, ${deliveriesSeenUntil ?? null}, ${reconciledAt ?? null})
    ON CONFLICT (id) DO UPDATE SET
      progress = jsonb_strip_nulls(coalesce(saved.progress, '{}') || excluded.progress),
      "deliveriesSeenUntil" = greatest(saved."deliveriesSeenUntil", excluded."deliveriesSeenUntil"),
      "reconciledAt" = greatest(saved."reconciledAt", excluded."reconciledAt")`;
}

import type { Tx } from "./database.ts";

export interface InstallationProgress {
  /** When its last comparison ended. */
  at: string;
  /** Pushes from before this moment have been looked into. */
  pushesSeenUntil: string;
}

/** Where a reading of GitHub's log of deliveries goes on, and the newest entry that it began with. */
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

/** Merges, since jobs on several servers write to the one row. A null removes its entry. */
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

import type { Tx } from "../../db/database.ts";
import type { MemoryRow } from "../../db/hot-queries.ts";
import { findRestored } from "../../db/replacement-queries.ts";
import type { ActivityDetails, Cause } from "../../domain/activity.ts";
import { isUnchanged } from "../../domain/citation.ts";
import type { Context } from "../context.ts";

export interface ActivityEvent extends ActivityDetails {
  cause: Cause;
  /** A login; absent for Ibid's own actions. */
  by?: string;
}

/** A fact; or, with no id, a repository from which facts were removed. */
interface Subject {
  id: string | null;
  repositoryId: bigint | null;
}

/** Writes an activity entry in the transaction of its change. */
export async function recordActivity(context: Context, tx: Tx, subject: Subject, event: ActivityEvent): Promise<void> {
  await recordActivities(context, tx, [{ subject, event }]);
}

export async function recordActivities(
  context: Context,
  tx: Tx,
  entries: { subject: Subject; event: ActivityEvent }[],
) {
  const data = entries.map(({ subject, event: { cause, by, ...details } }) => ({
    repositoryId: subject.repositoryId as bigint,
    memoryId: subject.id,
    cause,
    actorLogin: by ?? null,
    details,
    createdAt: context.clock.now(),
  }));
  await tx.activity.createMany({ data });
}

/** Call it before deleting these facts, while they still name what they replace. */
export async function recordReinstated(context: Context, tx: Tx, repositoryId: bigint, ids: string[], by: string) {
  const holder = { scope: "repository", id: repositoryId } as const;
  for (const { id } of await findRestored(tx, holder, ids, context.clock.now()))
    await recordActivity(context, tx, { id, repositoryId }, { cause: "reinstated", by });
}

/** An entry of the repository's, since a fact's own go with it. */
export async function recordRemoval(context: Context, tx: Tx, repositoryId: bigint, event: ActivityEvent) {
  if (event.count) await recordActivity(context, tx, { id: null, repositoryId }, event);
}

type Judged = Pick<MemoryRow, "verification" | "withheld" | "placements">;

/** Records an activity entry if a new verdict on the default branch withholds an active fact, or restores it. */
export async function recordVerdictChange(context: Context, tx: Tx, fact: MemoryRow, now: Judged, head: string | null) {
  if (fact.state !== "active") return;
  const commit = head ?? undefined;
  if (fact.withheld && !now.withheld) {
    await recordActivity(context, tx, fact, { cause: fact.verification === "stale" ? "upheld" : "landed", commit });
  } else if (now.verification === "stale" && (!fact.withheld || fact.verification === "pending")) {
    const path = now.placements.find((placement) => placement?.landed && !isUnchanged(placement.status))?.path;
    await recordActivity(context, tx, fact, { cause: "stale", commit, path });
  }
}

import { repeat } from "../base/repeat.ts";
import { serves } from "../operations/accounts/served-accounts.ts";
import type { Context } from "../operations/context.ts";

const EVERY_MS = 60_000;

/** Deletes the mirrors of disconnected repositories. Only the replica that handled the disconnection did so at once. */
function sweepMirrors(context: Context): Promise<void> {
  return context.mirrors.sweep(async (ids) => {
    const rows = await context.db.repository.findMany({
      where: { id: { in: ids }, slug: { not: null }, owner: { installationId: { not: null } } },
      select: { id: true, owner: { select: { login: true } } },
    });
    return rows.filter(({ owner }) => serves(context, owner.login)).map(({ id }) => id);
  });
}

/** A timer and not a job, since every server has a cache of its own. Returns the function that stops it. */
export function keepSweepingMirrors(context: Context): () => Promise<void> {
  const sweep = () =>
    sweepMirrors(context).catch((error) => context.log.warn({ error }, "the git cache could not be swept"));
  const first = sweep();
  const stop = repeat(EVERY_MS, () => first.then(sweep));
  return () => first.then(stop);
}

import { serveCopies } from "../backup/live-copy.ts";
import { removeStagingFolder } from "../backup/place.ts";
import type { Config } from "../base/config.ts";
import type { Log } from "../base/log.ts";
import { repeat } from "../base/repeat.ts";
import type { Database } from "../db/database.ts";
import { holdServerLock } from "../db/server-lock.ts";
import { vacuumEmbedded } from "../db/vacuum.ts";
import type { Cleanup } from "./start-app.ts";

const VACUUM_EVERY_MS = 60_000;

/** On PostgreSQL, exits if a backup is restored. On the embedded database, starts the backup socket and the periodic vacuum. */
export async function startDatabaseMaintenance(
  { databaseUrl, dataDir }: Config,
  { pool }: Database,
  log: Log,
  onClose: (cleanup: Cleanup) => void,
): Promise<void> {
  if (databaseUrl) {
    const leave = await holdServerLock(databaseUrl, () => {
      log.fatal("a backup was restored under this server, which ends so that it answers nothing from before");
      process.exit(1);
    });
    onClose(leave);
  } else {
    await removeStagingFolder(dataDir);
    onClose(await serveCopies(dataDir, pool, log));
    const vacuum = (stopped: AbortSignal) =>
      vacuumEmbedded(pool, stopped).catch((error) => log.warn({ error }, "vacuuming failed"));
    onClose(repeat(VACUUM_EVERY_MS, vacuum));
  }
}

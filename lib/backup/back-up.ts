import { existsSync } from "node:fs";
import { existingFolderSecret, FolderInUse, lockFolder } from "../base/data-folder.ts";
import { SetupError } from "../base/errors.ts";
import { type DatabasePlace, withSession } from "../db/session.ts";
import { type Dumped, dump, noData } from "./dump.ts";
import { removeAbandonedCopies, withLiveCopy } from "./live-copy.ts";
import { databaseIn, type Place } from "./place.ts";
import { writeBackupFile } from "./write-file.ts";

export async function backUp(place: Place, file: string): Promise<Dumped> {
  const { databaseUrl, dataDir } = place;
  if (!databaseUrl && !existsSync(databaseIn(dataDir))) throw noData(place);
  const secret = place.secret ?? (await existingFolderSecret(dataDir));
  if (secret === undefined) {
    throw new SetupError(`${dataDir} has no secret of its own. Set IBID_SECRET exactly as the server has it.`);
  }
  return writeBackupFile(file, (write) => {
    const read = (source: DatabasePlace) => withSession(source, (client) => dump(client, place, secret, write));
    return databaseUrl ? read({ databaseUrl }) : withEmbedded(dataDir, (folder) => read({ folder }));
  });
}

/** Passes `use` the embedded database's folder, or a copy of it if a running server holds the lock. */
async function withEmbedded<T>(dataDir: string, use: (folder: string) => Promise<T>): Promise<T> {
  const release = await lockFolder(dataDir).catch((error) => {
    if (!(error instanceof FolderInUse)) throw error;
  });
  if (!release) return withLiveCopy(dataDir, use);
  try {
    await removeAbandonedCopies(dataDir);
    return await use(databaseIn(dataDir));
  } finally {
    await release();
  }
}

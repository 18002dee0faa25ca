import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { defaultRetryPolicy, startQueue } from "../../lib/db/queue.ts";
import { createDatabase, startPostgresServer } from "./postgres-server.ts";

/** One server for the whole run, in a zone that is not UTC so that mistakes with times show. */
export default async function startWithTemplate(project) {
  const server = await startPostgresServer({ fsync: "off", timezone: "Asia/Tokyo" });
  const log = createLog("silent");
  // Cloning a migrated database is much quicker than migrating each test's own.
  const database = await openDatabase(loadConfig(await createDatabase(server.socket, "migrated")), log);
  await (await startQueue(database, log, defaultRetryPolicy)).stop();
  await database.close();
  project.provide("postgresSocket", server.socket);
  return server.close;
}

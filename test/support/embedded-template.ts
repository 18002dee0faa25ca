import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { buildServer } from "../../scripts/steps.mjs";
import { scratchFolder } from "./scratch.ts";

/** Creating an embedded database takes seconds, so the tests start from copies of one. */
export default async function createTemplate(project) {
  await buildServer();
  const folder = scratchFolder();
  await (await openDatabase({ databaseUrl: undefined, dataDir: folder.path }, createLog("silent"))).close();
  project.provide("embeddedTemplate", folder.path);
  return folder.remove;
}

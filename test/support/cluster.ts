import { join } from "node:path";
import { systemClock } from "../../lib/base/clock.ts";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { rememberPerson } from "../../lib/operations/accounts/sign-in.ts";
import { createToken } from "../../lib/operations/admin/tokens.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startPostgresServer } from "./postgres-server.ts";
import { startIbid } from "./process.ts";
import { scratchFolder } from "./scratch.ts";

/** A sandbox and an empty PostgreSQL, for real `ibid serve` processes. The sandbox sends them nothing by itself. */
export async function startCluster(postgresSettings = {}) {
  const folder = scratchFolder();
  const sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
  const postgres = await startPostgresServer(postgresSettings);
  const variables = { ...serverVariables(sandbox), ...postgres.variables, IBID_RATE_LIMIT: "0" };
  const started = [];
  let opening;
  const database = () => (opening ??= openDatabase(loadConfig(variables), createLog("silent")));
  const rows = async (text, values?) => (await (await database()).pool.query(text, values)).rows;
  return {
    sandbox,
    postgres,
    rows,
    /** Replicas of one name use one data folder. */
    async startReplica(name) {
      const ibid = startIbid(["serve", "--port", "0"], { ...variables, IBID_DATA_DIR: join(folder.path, name) });
      started.push(ibid);
      return { ...ibid, name, url: /http\S+/.exec(await ibid.ready())[0] };
    },
    logs: () => started.map(({ output }) => output.stderr).join(""),
    unfinishedJobs: () => rows("SELECT name, state, retry_count FROM pgboss.job WHERE state <= 'active'"),
    async tokenOf(login) {
      const context = { db: (await database()).db, clock: systemClock };
      const actor = await rememberPerson(context, { userId: BigInt(sandbox.users[login].id), login });
      return createToken(context, actor, { type: "user" }, { name: "test", scope: "admin" });
    },
    /** Does the work, and returns the webhooks that GitHub would have sent. */
    async withheld(work) {
      sandbox.webhooks.hold();
      await work();
      return sandbox.webhooks.release();
    },
    async close() {
      await Promise.all(started.map((ibid) => ibid.stop("SIGKILL")));
      await (await opening)?.close();
      await postgres.close();
      await sandbox.close();
      folder.remove();
    },
  };
}

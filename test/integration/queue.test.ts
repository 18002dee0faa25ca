import { describe, expect, inject, onTestFinished, test } from "vitest";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { startQueue } from "../../lib/db/queue.ts";
import { databaseVariables } from "../support/database.ts";
import { eventually } from "../support/stack.ts";

/** A job that is counted as failed does not come back within a test. */
const retry = { limit: 3, firstDelaySeconds: 3000 };
const forever = () => new Promise(() => undefined);

async function emptyDatabase() {
  const config = loadConfig({ ...(await databaseVariables()), IBID_DATABASE_CONNECTIONS: "4" });
  return async function startReplica() {
    const log = createLog("silent");
    const database = await openDatabase(config, log);
    const queue = await startQueue(database, log, retry);
    onTestFinished(() => queue.stop().then(database.close));
    const rows = async (text) => (await database.pool.query(text)).rows;
    const add = (key, exportId) => database.db.$transaction((tx) => queue.add(tx, "export", key, { exportId }));
    return { ...database, queue, rows, add };
  };
}

describe.runIf(inject("postgresSocket"))("on one PostgreSQL", () => {
  test("replicas that start together migrate once, and run a schedule that was missed once", async () => {
    const startReplica = await emptyDatabase();
    const startFour = () => Promise.all(Array.from({ length: 4 }, startReplica));
    const first = await startFour();
    const [{ rows, pool }] = first;
    expect(await rows("SELECT DISTINCT count(*)::int FROM _prisma_migrations GROUP BY migration_name")).toEqual([
      { count: 1 },
    ]);
    await Promise.all(Array.from({ length: 10 }, () => rows("SELECT 1")));
    expect(pool.totalCount).toBe(4);

    const hour = (new Date().getUTCHours() + 12) % 24;
    await Promise.all(first.map(({ queue }) => queue.schedule("purge", `0 ${hour} * * *`).then(queue.stop)));
    await rows("UPDATE pgboss.schedule SET created_on = now() - interval '3 days', sent_on = NULL");
    await rows("UPDATE pgboss.version SET cron_on = now() - interval '3 days'");
    const second = await startFour();
    const purges = () => rows("SELECT id FROM pgboss.job WHERE name = 'purge'");
    await eventually(async () => expect(await purges()).not.toEqual([]));
    await Promise.all(second.map(({ queue }) => queue.stop()));
    expect(await purges()).toHaveLength(1);
  });

  test("neither a busy key nor a job in back-off holds up others, and a stopping replica hands over its job", async () => {
    const startReplica = await emptyDatabase();
    const [leaving, staying] = [await startReplica(), await startReplica()];
    await leaving.add("busy", "endless");
    for (let count = 0; count < 20; count++) await leaving.add("busy", "behind");
    await leaving.add("flaky", "failing");
    await leaving.add("flaky", "after the failure");
    await leaving.add("quiet", "elsewhere");
    const started = [];
    await leaving.queue.work("export", 2, async ({ exportId }) => {
      started.push(exportId);
      if (exportId === "failing") throw new Error("no");
      if (exportId === "endless") await forever();
    });
    await eventually(() => expect(started).toEqual(["endless", "failing", "after the failure", "elsewhere"]));

    const taken = [];
    await staying.queue.work("export", 2, async ({ exportId }, { count }) => void taken.push(`${exportId} ${count}`));
    await leaving.queue.stop();
    await eventually(() => expect(taken).toEqual(["endless 2", ...Array(20).fill("behind 1")]));
  });
});

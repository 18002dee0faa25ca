import { describe, expect, inject, onTestFinished, test } from "vitest";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { startQueue } from "../../lib/db/queue.ts";
import { isDatabaseUnreachable } from "../../lib/db/unreachable.ts";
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
    const started = [];
    await leaving.queue.work("export", 2, async ({ exportId }) => {
      started.push(exportId);
      if (exportId === "failing") throw new Error("no");
      if (exportId === "endless") await forever();
    });
    // Two idle workers may take a key's jobs in either order, so the rest come once one worker is busy.
    await eventually(() => expect(started).toEqual(["endless"]));
    for (let count = 0; count < 20; count++) await leaving.add("busy", "behind");
    await leaving.add("flaky", "failing");
    await leaving.add("flaky", "after the failure");
    await leaving.add("quiet", "elsewhere");
    await eventually(() => expect(started).toEqual(["endless", "failing", "after the failure", "elsewhere"]));

    const taken = [];
    await staying.queue.work("export", 2, async ({ exportId }, { count }) => void taken.push(`${exportId} ${count}`));
    await leaving.queue.stop();
    await eventually(() => expect(taken).toEqual(["endless 2", ...Array(20).fill("behind 1")]));
  });

  test("deliveries commit together, and neither a locked repository nor a bad one holds up the rest", async () => {
    const { db, hot, pool, rows, queue } = await (await emptyDatabase())();
    await db.account.create({ data: { id: 1, login: "acme", type: "organization", installationId: 7 } });
    const repository = (id) => ({ id, ownerId: 1, name: `r${id}`, private: true, defaultBranch: "main" });
    await db.repository.createMany({ data: [repository(1), repository(2)] });
    const store = (id, movesRefsOf, changesAccess = false) =>
      hot.storeDelivery({
        ...{ id, event: "push", sealedBody: Buffer.from(`body of ${id}`), receivedAt: new Date() },
        ...{ jobKey: `repository ${movesRefsOf}`, installationId: 7n, movesRefsOf, changesAccess },
      });
    const versions = async () => {
      const all = await db.repository.findMany({ orderBy: { id: "asc" }, include: { owner: true } });
      return [...all.map(({ refsVersion }) => refsVersion), all[0].owner.accessVersion];
    };
    const [first, second, access] = await versions();

    const locker = await pool.connect();
    await locker.query(`BEGIN; UPDATE "Repository" SET "factsVersion" = 1 WHERE id = 1`);
    const held = store("held", 1n);
    const others = [store("a", 2n), store("a", 2n), store("\0", 2n), store("b", 99n, true)];
    const outcomes = (await Promise.allSettled(others)).map(({ status }) => status);
    const meanwhile = await versions();
    await locker.query("COMMIT");
    locker.release();
    expect(outcomes).toEqual(["fulfilled", "fulfilled", "rejected", "fulfilled"]);
    expect(meanwhile).toEqual([first, second + 1, access + 1]);
    expect([await held, await store("held", 1n, true)]).toEqual(["stored", "repeat"]);
    expect(await versions()).toEqual([first + 1, second + 1, access + 1]);
    expect(await rows(`SELECT convert_from("sealedBody", 'UTF8') AS body FROM "Delivery" ORDER BY id`)).toEqual(
      ["a", "b", "held"].map((id) => ({ body: `body of ${id}` })),
    );

    // These jobs are written without pg-boss, and must be just like its own.
    await queue.add(db, "delivery", "repository 2", { deliveryId: "by pg-boss" });
    const shapes = await rows(`
      SELECT count(*)::int FROM pgboss.job j WHERE name = 'delivery' GROUP BY keep_until - start_after,
        to_jsonb(j) - '{id,data,singleton_key,created_on,start_after,keep_until}'::text[]`);
    expect(shapes).toEqual([{ count: 4 }]);
  });

  test("a connection that breaks in use is told from other faults, and the next one works", async () => {
    const { db, pool, rows } = await (await emptyDatabase())();
    const failureOf = (call) => call.then(expect.unreachable, (error) => error);
    const hangUp = "SELECT pg_terminate_backend(pg_backend_pid())";
    const checkedOut = await pool.connect();
    const ended = new Promise((resolve) => checkedOut.once("end", resolve));
    await rows(`SELECT pg_terminate_backend(${checkedOut.processID})`);
    await ended;
    const faults = [
      await failureOf(checkedOut.query("SELECT 1").finally(checkedOut.release)),
      await failureOf(rows(hangUp)),
      await failureOf(db.$queryRawUnsafe(hangUp)),
      await failureOf(db.$transaction((tx) => tx.$queryRawUnsafe(hangUp))),
      await failureOf(db.$transaction((tx) => tx.$queryRawUnsafe(hangUp).catch(() => tx.user.count()))),
      await failureOf(db.$transaction((tx) => tx.$queryRawUnsafe(hangUp).catch(() => undefined))),
    ];
    expect(faults.filter((fault) => !isDatabaseUnreachable(fault))).toEqual([]);
    const others = [
      await failureOf(rows("SELECT 1 / 0")),
      await failureOf(db.user.findFirstOrThrow()),
      Object.assign(new Error("connect ECONNREFUSED"), { code: "ECONNREFUSED" }),
    ];
    expect(others.filter(isDatabaseUnreachable)).toEqual([]);
    expect(await db.user.count()).toBe(0);
  });
});

import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { afterAll, expect, inject, onTestFinished, test } from "vitest";
import { backUp } from "../../lib/backup/back-up.ts";
import { findPlace } from "../../lib/backup/place.ts";
import { restoreBackup } from "../../lib/backup/restore.ts";
import { loadConfig } from "../../lib/base/config.ts";
import { createLog } from "../../lib/base/log.ts";
import { packagePath } from "../../lib/base/package-path.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { withSession } from "../../lib/db/session.ts";
import { vacuumEmbedded } from "../../lib/db/vacuum.ts";
import { rememberPerson } from "../../lib/operations/accounts/sign-in.ts";
import { createToken } from "../../lib/operations/admin/tokens.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { readBackup } from "../support/backups.ts";
import { apiClient } from "../support/http.ts";
import { plainDatabase, variablesOf } from "../support/plain-database.ts";
import { expectReleasedRows } from "../support/released.ts";
import { scratchFolder } from "../support/scratch.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT } from "../support/stack.ts";

// The fixture is never made anew. If a migration changes what it holds, change what these tests expect.
const FIXTURE = packagePath("test", "fixtures", "0.1.0.backup");
const ROWS = {
  Account: 4,
  Activity: 28,
  AuditEntry: 45,
  AuthorTally: 6,
  Backfill: 2,
  CatchUp: 1,
  Command: 12,
  Delivery: 63,
  Enterprise: 1,
  Export: 2,
  ExportBatch: 1,
  FailedJob: 1,
  GitHubApp: 0,
  Lesson: 7,
  Login: 1,
  Memory: 24,
  ModelChoice: 1,
  Note: 3,
  PreferenceTally: 3,
  PullCheck: 2,
  Reading: 2,
  Remark: 2,
  Repository: 2,
  Token: 9,
  Tombstone: 1,
  User: 8,
  VerdictTally: 7,
  Vote: 19,
  WeekTally: 4,
  Wording: 1,
};
const [KEPT, DELETED, NEW] = [
  "Amounts are integer cents.",
  "Never edit files in generated/.",
  "Never log card numbers.",
];

const fixture = readBackup(FIXTURE);
const hasPostgres = Boolean(inject("postgresSocket"));
const folder = scratchFolder();
afterAll(folder.remove);
const path = (...names) => join(folder.path, ...names);
const slow = { timeout: 300_000 };

async function expectRows(client) {
  const counts = Object.entries(fixture.tables).map(([name, { rows }]) => [name, rows.length]);
  expect(Object.fromEntries(counts)).toEqual(ROWS);
  await expectReleasedRows(client, fixture);
}

/** Starts a server on the day of the backup, and on a GitHub that has its first repository. */
async function serveAndUse(place, name) {
  const sandbox = await startSandbox({ dataDir: path(`github of ${name}`), port: 0 });
  onTestFinished(sandbox.close);
  const owner = sandbox.as("org-owner");
  sandbox.webhooks.hold();
  const repo = await owner.createRepository("acme", "project-1");
  expect((await owner.request("GET", `/repos/${repo}`)).body.id).toBe(1001);
  const rules = `# Rules\n\n- ${KEPT}\n- ${DELETED}\n- ${NEW}\n`;
  await owner.push(repo, { files: { "src/http.ts": HTTP_FILE, "AGENTS.md": rules } });
  const held = sandbox.webhooks.release();

  const behind = Date.now() - Date.parse(fixture.header.createdAt);
  const server = await startServer(loadConfig({ ...serverVariables(sandbox), ...variablesOf(place), PORT: "0" }), {
    clock: { now: () => new Date(Date.now() - behind) },
    log: createLog("silent"),
  });
  onTestFinished(server.close);
  const { context } = server;
  sandbox.connect({ appUrl: server.url });
  await server.caughtUp;
  for (const delivery of held) await sandbox.webhooks.send(delivery);
  const actor = await rememberPerson(context, { userId: BigInt(sandbox.users["org-owner"].id), login: "org-owner" });
  const { token } = await createToken(context, actor, { type: "user" }, { name: "test", scope: "admin" });
  const api = apiClient(server.url, token);

  const facts = async () => (await api.get(`/repos/${repo}/facts`)).body.items;
  await eventually(async () => expect((await facts()).map(({ fact }) => fact)).toContain(`Rules › ${NEW}`));
  expect((await facts()).map(({ fact }) => fact).sort()).toEqual([
    `Rules › ${KEPT}`,
    `Rules › ${NEW}`,
    TIMEOUT_FACT.fact,
  ]);
  expect((await api.post("/recall", { repository: repo, query: "timeout" })).body.facts[0]).toMatchObject({
    fact: TIMEOUT_FACT.fact,
    reason: 'Quotes ", a backslash \\, {braces}, 日本語 and 🙂 survive',
    verification: "verified",
    author: "writer",
  });
  expect((await api.get("/user/notes")).body.items).toMatchObject([
    { content: { path: "/memories/habits.md", text: "# Habits\n\n- Small commits 🙂\n" } },
    { content: { repository: repo }, waiting: true },
    { content: { session: "one" } },
  ]);
  const { exportId } = fixture.jobs.find((job) => job.name === "export").data;
  await eventually(async () => expect((await api.get(`/exports/${exportId}`)).body.state).toBe("ready"));
  expect(context.keyring.open((await context.db.modelChoice.findFirst()).sealedKey)).toBe("placeholder");
  return { ...server, api };
}

test.runIf(hasPostgres)("the backup of 0.1.0 opens whole on PostgreSQL", slow, async () => {
  const place = await plainDatabase(path("cache"));
  await restoreBackup(place, FIXTURE);
  await withSession(place, expectRows);
  await serveAndUse(place, "postgres");
});

// A new embedded database takes many seconds, so the tests below pass one on.
const demo = path("demo");
const embedded = { databaseUrl: undefined, secret: undefined, dataDir: join(demo, "server") };

test(
  "it opens whole in a demo's folder, where a killed restore left its draft, and vacuuming works",
  slow,
  async () => {
    mkdirSync(join(demo, "github"), { recursive: true });
    writeFileSync(join(demo, "github", "sandbox.json"), "{}");
    mkdirSync(join(embedded.dataDir, "restoring", "database"), { recursive: true });
    await restoreBackup(findPlace({ IBID_DATA_DIR: demo }), FIXTURE);
    expect(readdirSync(embedded.dataDir).sort()).toEqual(["database", "locks", "secret"]);

    const { db, pool, close } = await openDatabase(embedded, createLog("silent"));
    onTestFinished(close);
    await expectRows(pool);

    const bytes = async () => (await pool.query(`SELECT pg_relation_size('"RequestCount"')::int AS n`)).rows[0].n;
    let vacuuming;
    await db.$transaction(async (tx) => {
      await tx.$executeRaw`INSERT INTO "RequestCount" SELECT 'token', n, 1 FROM generate_series(1, 3000) n`;
      // Inside this transaction a VACUUM would fail, and take the transaction with it.
      vacuuming = vacuumEmbedded(pool);
      await tx.requestCount.deleteMany();
    });
    await vacuuming;
    expect(await bytes()).toBe(0);
    await pool.query(`INSERT INTO "RequestCount" SELECT 'token', n, 1 FROM generate_series(1, 3000) n`);
    await db.requestCount.deleteMany({ where: { minute: { gt: 100 } } });
    const bloated = await bytes();
    await vacuumEmbedded(pool);
    expect(await bytes()).toBeLessThan(bloated / 10);
    expect((await pool.query(`SELECT reltuples FROM pg_class WHERE relname = 'RequestCount'`)).rows).toEqual([
      { reltuples: 100 },
    ]);
  },
);

test("its server serves it, is backed up past a stalled command, and refuses a restore", slow, async () => {
  const server = await serveAndUse(embedded, "embedded");
  const copies = join(embedded.dataDir, "copies");
  expect(statSync(copies).mode & 0o077).toBe(0);
  const stalled = connect(join(copies, "socket"));
  await eventually(() => expect(stalled.readableLength).toBeGreaterThan(0));
  expect((await server.api.post("/user/tokens", { name: "Made meanwhile" })).status).toBe(201);

  await backUp(findPlace({ IBID_DATA_DIR: demo }), path("live"));
  expect(readBackup(path("live")).tables.Token.rows.flat()).toContain("Made meanwhile");
  stalled.destroy();
  await eventually(() => expect(readdirSync(copies)).toEqual(["socket"]));
  await expect(restoreBackup(embedded, FIXTURE, { replace: true })).rejects.toThrow(/Another Ibid process is using/);
});

test("restored over that and backed up at rest, it is the same again", slow, async () => {
  await restoreBackup(embedded, FIXTURE, { replace: true });
  await backUp(embedded, path("again"));
  const again = readBackup(path("again"));
  expect(again.header.hashKey).toBe(fixture.header.hashKey);
  expect(again.jobs.map(({ data }) => data)).toEqual(fixture.jobs.map(({ data }) => data));
  for (const [name, count] of Object.entries(ROWS)) expect(again.tables[name].rows, name).toHaveLength(count);
  expect(existsSync(join(embedded.dataDir, "restoring"))).toBe(false);
});

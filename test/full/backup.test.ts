import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { backUp } from "../../lib/backup/back-up.ts";
import { restoreBackup } from "../../lib/backup/restore.ts";
import { loadConfig } from "../../lib/base/config.ts";
import { createKeyring } from "../../lib/base/keyring.ts";
import { createLog } from "../../lib/base/log.ts";
import { packagePath } from "../../lib/base/package-path.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { applyMigrations, readMigrations } from "../../lib/db/migrate.ts";
import { holdServerLock } from "../../lib/db/server-lock.ts";
import { connect, withSession } from "../../lib/db/session.ts";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startServer } from "../../lib/server/start-server.ts";
import { comparable, newSecret, readBackup, rewriteBackup, storedAs } from "../support/backups.ts";
import { postWebhook } from "../support/http.ts";
import { plainDatabase, query, variablesOf } from "../support/plain-database.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { eventually, HTTP_FILE } from "../support/stack.ts";

const folder = scratchFolder();
afterAll(folder.remove);
const path = (name) => join(folder.path, name);
const newDatabase = () => plainDatabase(path("cache"));
const log = createLog("silent");
const FUTURE =
  "INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', 'x', '9999_x', now())";

/** Every row of every table, and which tables they are. */
async function everything(place) {
  const tables = await query(
    place,
    "SELECT oid, oid::regclass::text AS name FROM pg_class WHERE relkind = 'r' AND oid > 16383 ORDER BY oid",
  );
  const selects = tables.map(
    ({ oid, name }) => `SELECT ${oid} || string_agg(t::text, ' ' ORDER BY t::text) AS rows FROM ${name} t`,
  );
  return [tables, await query(place, selects.join(" UNION ALL ") || "SELECT")];
}

const isWaiting = (place) =>
  eventually(async () =>
    expect(
      await query(
        place,
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
      ),
    ).toHaveLength(1),
  );

test("a folder without data is no empty backup, and stays as it was", async () => {
  const { ended } = startIbid(["backup", path("none"), "--data-dir", path("nowhere")]);
  expect(await ended).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/no data.*--data-dir/) });
  expect([existsSync(path("none")), existsSync(path("nowhere"))]).toEqual([false, false]);
});

describe.runIf(inject("postgresSocket"))("on PostgreSQL", () => {
  const RULES = ["Rule 11 holds", "Rule 12 holds", "Rule 13 holds"];
  const LARGE = randomBytes(60_000).toString("hex");
  const file = path("backup");
  let sandbox;
  let source;
  let replies;
  let printed;
  let whileRunning;

  const serve = (place) =>
    startServer(loadConfig({ ...serverVariables(sandbox), ...variablesOf(place), PORT: "0" }), { log });
  const restore = (place, options = {}) => restoreBackup(place, file, { formerSecret: source.secret, ...options });

  // A server has acknowledged three commands and acted on none.
  beforeAll(async () => {
    sandbox = await startSandbox({ dataDir: path("github"), port: 0 });
    sandbox.webhooks.hold();
    const writer = sandbox.as("writer");
    const repo = await sandbox.as("org-owner").createRepository("acme", "shop");
    await writer.push(repo, { files: { "README.md": "# Shop\n" } });
    await writer.push(repo, { branch: "change", from: "main", files: { "http.ts": HTTP_FILE } });
    const number = await writer.openPull(repo, { head: "change" });
    for (const rule of RULES)
      await writer.reviewComment(repo, number, { body: `/ibid remember ${rule}`, path: "http.ts", line: 3 });
    const deliveries = sandbox.webhooks.release().filter(({ event }) => event === "pull_request_review_comment");
    sandbox.webhooks.hold();
    replies = async () => (await writer.listReviewComments(repo, number)).filter(({ user }) => user.type === "Bot");

    source = await newDatabase();
    const server = await serve(source);
    await server.caughtUp;
    const { db, queue, keyring } = server.context;
    await queue.stop();
    for (const delivery of deliveries)
      expect(await postWebhook(server.url, sandbox.app.webhookSecret, delivery)).toBe(202);
    const app = { appId: 1, url: "", githubUrl: "", githubApiUrl: "", createdAt: new Date("1969-07-20T20:17:40.123Z") };
    const operators = ["NULL", "", 'a,"b"\\{c}\n\u2028🙂'];
    await db.gitHubApp.create({ data: { ...app, operators, sealedKeys: keyring.seal(JSON.stringify(LARGE)) } });
    await query(
      source,
      `INSERT INTO "AuditEntry" (action, "actorId", "actorLogin", target, details, "createdAt")
       VALUES ('a', 9223372036854775807, '', '', 'null', now()), ('b', NULL, '', '', '{"n": 12345678901234567890.10}', now());
       INSERT INTO "Remark" ("repositoryId", kind, "commentId", "pullNumber", "authorId", state, "revisedAt", score)
       VALUES (1, 'review', 1, 1, 1, 'passed', now(), 0.30000000000000004);
       CREATE TABLE neighbour AS SELECT 1 AS n`,
    );
    printed = await startIbid(["backup", file], variablesOf(source)).ended;
    whileRunning = await restore(source, { replace: true }).catch((error) => error.message);
    await server.close();
  });
  afterAll(() => sandbox?.close());

  test("a running server is backed up to a private file, with every table that is not left out on purpose", async () => {
    expect(printed).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("waiting jobs") });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(whileRunning).toMatch(/A server is using/);
    const { tables } = readBackup(file);
    const all = await query(source, "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'");
    expect(all.flatMap(({ name }) => (name in tables ? [] : name)).sort()).toEqual([
      "InheritedKey",
      "RequestCount",
      "Session",
      "SetupPass",
      "_prisma_migrations",
      "neighbour",
    ]);
  });

  test("under another secret every value arrives, and acknowledged commands are carried out", async () => {
    const target = await newDatabase();
    await expect(restoreBackup(target, file)).rejects.toThrow(/Delivery, GitHubApp.*IBID_FORMER_SECRET/);
    const variables = { ...variablesOf(target), IBID_FORMER_SECRET: source.secret };
    expect(await startIbid(["restore", file], variables).ended).toMatchObject({ code: 0, stderr: "" });
    const { tables } = readBackup(file);
    const read = (place) => withSession(place, (client) => storedAs(client, tables));
    expect(await read(target)).toEqual(await read(source));
    const definitions = `SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename ~ '^[A-Z]'
      UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE conname ~ '^[A-Z]'
      UNION ALL SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1`;
    expect(await query(target, definitions)).toEqual(await query(source, definitions));

    const server = await serve(target);
    onTestFinished(server.close);
    const { db, keyring } = server.context;
    await eventually(async () => expect(await replies()).toHaveLength(3));
    expect((await db.memory.findMany({ orderBy: { text: "asc" } })).map(({ text }) => text)).toEqual(RULES);
    expect(JSON.parse(keyring.open((await db.gitHubApp.findFirst()).sealedKeys))).toBe(LARGE);
    expect(keyring.keyedHash("a")).toBe(createKeyring(source.secret).keyedHash("a"));
    expect(await query(target, "SELECT FROM _ibid_restored_jobs")).toEqual([]);
  });

  test("a start that is refused for its secret changes no backup, and one that goes ahead is warned of", async () => {
    const place = await newDatabase();
    await restore(place);
    const other = { ...place, secret: newSecret() };
    const withoutApp = loadConfig({ ...variablesOf(other), PORT: "0" });
    await expect(startServer(withoutApp, { log })).rejects.toThrow(/another IBID_SECRET/);
    await expect(backUp(other, path("other"))).rejects.toThrow(/another secret/);
    expect(await backUp(place, path("other"))).toMatchObject({ unreadable: [] });
    await (await serve(other)).close();
    expect((await backUp(other, path("other"))).unreadable).toContain("GitHubApp");
  });

  test("a restore into a folder does not replace the database that DATABASE_URL names", async () => {
    const { ended } = startIbid(["restore", file, "--replace", "--data-dir", path("trial")], variablesOf(source));
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining("Unset it") });
  });

  test("with the secret lost, all the rest is restored on request", async () => {
    const target = await newDatabase();
    const { lost } = await restoreBackup(target, file, { withoutEncrypted: true });
    expect(lost).toEqual({ Delivery: 3, GitHubApp: 1 });
    expect(await query(target, 'SELECT FROM "GitHubApp"')).toEqual([]);
    expect(await query(target, 'SELECT "sealedBody" FROM "Delivery"')).toEqual(Array(3).fill({ sealedBody: null }));
  });

  test("a bad file is refused before a folder is made, and a failure in loading changes nothing", async () => {
    const bytes = readFileSync(file);
    const written = (name, contents) => {
      writeFileSync(path(name), contents);
      return path(name);
    };
    const changed = (name, from, to, options?) =>
      rewriteBackup(file, path(name), (text) => text.replace(from, to), options);
    const cases = [
      ...[0, 5, bytes.length >> 1, bytes.length - 1].map((end) => [
        written(`cut ${end}`, bytes.subarray(0, end)),
        /cut short/,
      ]),
      [
        written(
          "flipped",
          bytes.map((byte, at) => (at === 5000 ? byte ^ 1 : byte)),
        ),
        /corrupt/,
      ],
      [written("twice", Buffer.concat([bytes, bytes])), /corrupt/],
      [changed("edited", "acme", "acne", { keepChecksum: true }), /corrupt/],
      [changed("unended", /\{"end".*\n/, ""), /cut short/],
      [written("text", "Not a backup\n"), /not a backup/],
      [written("other", gzipSync('{"fact":"An export"}\n')), /not a backup/],
      [changed("format", '"version":1', '"version":2'), /newer release/],
      [changed("schema", '"migrations":[', '"migrations":[{"name":"9999_x","checksum":"x"},'), /newer release.*9999_x/],
      [path("absent"), /Cannot read.*ENOENT/],
      [folder.path, /not a regular file/],
    ];
    for (const [bad, message] of cases) {
      await expect(restoreBackup({ dataDir: path("new"), secret: source.secret }, bad), bad).rejects.toThrow(message);
    }
    expect(existsSync(path("new"))).toBe(false);

    const before = await everything(source);
    const orphans = changed("orphans", /(\{"table":"Account".*\n)(\[.*\n)+/, "$1");
    await expect(restoreBackup(source, orphans, { replace: true })).rejects.toThrow(/foreign key/);
    await expect(restore(source)).rejects.toThrow(/already.*--replace/);
    expect(await everything(source)).toEqual(before);
  });

  test("a restore that is killed halfway changes nothing, and the next leaves others' tables alone", async () => {
    const before = await everything(source);
    const blocker = await connect({ connectionString: source.databaseUrl });
    // The restore comes to this table after it has dropped Ibid's own.
    await blocker.query("BEGIN; LOCK TABLE pgboss.job");
    const command = startIbid(["restore", file, "--replace"], variablesOf(source));
    await isWaiting(source);
    await command.stop("SIGKILL");
    await blocker.end();
    expect(await everything(source)).toEqual(before);
    await restore(source, { replace: true });
    expect(await query(source, "SELECT n FROM neighbour")).toEqual([{ n: 1 }]);
    expect(await query(source, "SELECT FROM pgboss.job")).toEqual([]);
  });

  test("a backup is one snapshot, and one that fails leaves the earlier file", async () => {
    const blocker = await connect({ connectionString: source.databaseUrl });
    onTestFinished(() => blocker.end());
    // The backup reads this table inside its snapshot, and before any row.
    await blocker.query('BEGIN; LOCK TABLE "InheritedKey"');
    const backingUp = backUp(source, path("snapshot"));
    await isWaiting(source);
    expect(existsSync(path("snapshot"))).toBe(false);
    await blocker.query('DELETE FROM "Delivery"; DELETE FROM _ibid_restored_jobs; COMMIT');
    await backingUp;
    const [first, second] = [readBackup(file), readBackup(path("snapshot"))];
    expect(comparable(second.tables)).toEqual(comparable(first.tables));
    expect(second.jobs).toEqual(first.jobs);

    const bytes = readFileSync(file);
    await expect(backUp({ ...source, secret: newSecret() }, file)).rejects.toThrow(/another secret/);
    await expect(backUp(source, folder.path)).rejects.toThrow(/not a regular file/);
    await expect(backUp(source, path("no/folder"))).rejects.toThrow(/Cannot write.*ENOENT/);
    expect(readFileSync(file).equals(bytes)).toBe(true);
    expect(readdirSync(folder.path).filter((name) => name.endsWith(".partial"))).toEqual([]);
  });

  test("an older database is backed up as it is and migrated on restore; a newer one is refused by all", async () => {
    const [old, target] = [await newDatabase(), await newDatabase()];
    await expect(backUp(old, path("old"))).rejects.toThrow(/no data.*DATABASE_URL/);
    const migrations = await readMigrations(packagePath("prisma", "migrations"));
    await withSession(old, (client) => applyMigrations(client, migrations.slice(0, 1)));
    await expect(backUp(old, path("old"))).rejects.toThrow(/no data/);
    await query(old, `INSERT INTO "Account" (id, login, type) VALUES (7, 'acme', 'organization')`);
    await backUp(old, path("old"));
    expect(await query(old, "SELECT FROM _prisma_migrations")).toHaveLength(1);

    // Accounts alone count as empty.
    await restoreBackup(old, path("old"));
    await restoreBackup(target, path("old"));
    expect(await query(target, "SELECT FROM _prisma_migrations")).toHaveLength(migrations.length);
    expect(await query(target, 'SELECT login, "modelAllowed" FROM "Account"')).toEqual([
      { login: "acme", modelAllowed: false },
    ]);

    await query(target, FUTURE);
    const before = await everything(target);
    await expect(restore(target, { replace: true })).rejects.toThrow(/database is from a newer release/);
    await expect(backUp(target, path("new"))).rejects.toThrow(/database is from a newer release/);
    await expect(serve(target)).rejects.toThrow(/database is from a newer release/);
    expect(await everything(target)).toEqual(before);
  });

  test("a server that lost its connection notices that its database was replaced meanwhile", async () => {
    const place = await newDatabase();
    await (await openDatabase(place, log)).close();
    const onReplaced = vi.fn();
    onTestFinished(await holdServerLock(place.databaseUrl, onReplaced));
    await eventually(async () => {
      await query(
        place,
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = user AND pid <> pg_backend_pid()",
      );
      await restore(place);
    });
    await eventually(() => expect(onReplaced).toHaveBeenCalled());
  });
});

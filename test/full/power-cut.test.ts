import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { restoreBackup } from "../../lib/backup/restore.ts";
import { existingFolderSecret, folderSecret, lockFolder } from "../../lib/base/data-folder.ts";
import { packagePath } from "../../lib/base/package-path.ts";
import { openPglite } from "../../lib/db/open-pglite.ts";
import { vacuumEmbedded } from "../../lib/db/vacuum.ts";
import { watchSyncs } from "../support/power-cut.ts";
import { scratchFolder } from "../support/scratch.ts";

const onLinux = test.runIf(process.platform === "linux");

function newFolder() {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

onLinux("a new data folder and its secret survive a power cut", async () => {
  const root = newFolder();
  const disk = watchSyncs(root);
  const release = await lockFolder(join(root, "var/ibid"));
  const secret = await folderSecret(join(root, "var/ibid"));
  await release();
  const after = newFolder();
  disk.cutPower(after);
  expect(await existingFolderSecret(join(after, "var/ibid"))).toBe(secret);
});

onLinux("the embedded database syncs each commit, and a power cut loses none", { timeout: 240_000 }, async () => {
  const root = newFolder();
  const disk = watchSyncs(root);
  const db = await openPglite(join(root, "database"));
  const cutPower = () => {
    const after = newFolder();
    disk.cutPower(after);
    return join(after, "database");
  };

  await db.exec("CREATE TABLE facts (id int PRIMARY KEY, body text)");
  disk.takeCalls();
  for (let id = 1; id <= 5; id++) {
    await db.query("INSERT INTO facts VALUES ($1)", [id]);
    expect(disk.takeCalls().filter((path) => path.startsWith("database/pg_wal/0"))).toHaveLength(1);
  }
  await db.query("SELECT * FROM facts");
  expect(disk.takeCalls()).toEqual([]);
  const beforeCheckpoint = cutPower();

  await db.exec("CHECKPOINT");
  const { rows } = await db.query("SELECT pg_relation_filepath('facts') AS file");
  const expected = [rows[0].file, "pg_xact", "global/pg_control"].map((path) => `database/${path}`);
  expect(disk.takeCalls()).toEqual(expect.arrayContaining(expected));

  // This fills several segments of the log, which the periodic checkpoint removes or reuses.
  await db.exec("CREATE TABLE bulk AS SELECT repeat(md5(n::text), 50) FROM generate_series(1, 50000) n");
  await vacuumEmbedded(db);
  expect(readdirSync(join(root, "database/pg_wal")).filter((name) => name.startsWith("0")).length).toBeLessThan(5);
  expect(disk.takeCalls()).toContain("database/global/pg_control");
  await db.exec("INSERT INTO facts VALUES (6)");
  await db.exec("BEGIN; INSERT INTO facts VALUES (7)");
  const afterCheckpoints = cutPower();
  await db.close();

  const early = await openPglite(beforeCheckpoint);
  expect((await early.query("SELECT count(*) FROM facts")).rows).toEqual([{ count: 5 }]);
  await early.close();
  const late = await openPglite(afterCheckpoints);
  const counts = await late.query("SELECT (SELECT count(*) FROM facts) AS facts, (SELECT count(*) FROM bulk) AS bulk");
  expect(counts.rows).toEqual([{ facts: 6, bulk: 50_000 }]);
  await late.close();
});

onLinux("a restore syncs the name of the new database, and the secret", { timeout: 240_000 }, async () => {
  const root = newFolder();
  const disk = watchSyncs(root);
  const place = { databaseUrl: undefined, dataDir: join(root, "data"), secret: undefined };
  await restoreBackup(place, packagePath("test", "fixtures", "0.1.0.backup"), { withoutEncrypted: true });
  // The files in it are synced by the database's own thread, as above.
  expect(disk.takeCalls().slice(-2)).toEqual(["data", "data/restoring"]);

  const after = newFolder();
  disk.cutPower(after);
  expect(readdirSync(join(after, "data"))).toEqual(expect.arrayContaining(["database", "secret"]));
});

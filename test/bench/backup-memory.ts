import { randomUUID } from "node:crypto";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeBackupFile } from "../../lib/backup/write-file.ts";
import { packagePath } from "../../lib/base/package-path.ts";
import { withSession } from "../../lib/db/session.ts";
import { newSecret, readBackup } from "../support/backups.ts";
import { startPostgresServer } from "../support/postgres-server.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { target, timed } from "./report.ts";

const SIZES = [100_000, 1_000_000];
const PROBE = `process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));`;

/** The fixture's memories again and again, under new ids and keys. */
async function* grownFixture(memories) {
  const { header, tables } = readBackup(packagePath("test", "fixtures", "0.1.0.backup"));
  const lines = (...records) => records.map((record) => JSON.stringify(record));
  yield lines(header);
  for (const table of ["Enterprise", "Account", "Repository", "User"])
    yield lines({ table, columns: tables[table].columns }, ...tables[table].rows);
  const { columns, rows } = tables.Memory;
  const copy = (_, n) =>
    rows[n % rows.length].with(columns.indexOf("id"), randomUUID()).with(columns.indexOf("statementKey"), randomUUID());
  yield lines({ table: "Memory", columns });
  for (let done = 0; done < memories; done += 1000) yield lines(...Array.from({ length: 1000 }, copy));
  yield lines({ end: { rows: { Memory: memories }, sealed: {}, jobs: 0 } });
}

/** The commands' peak memory on PostgreSQL, as the number of memories grows tenfold. */
export async function backupMemory() {
  const folder = scratchFolder();
  const postgres = await startPostgresServer({ fsync: "off" });
  const urlOf = (name) => `postgres://ibid@/${name}?host=${postgres.socket}&port=5432`;
  const [file, probe] = [join(folder.path, "backup"), join(folder.path, "probe.mjs")];
  writeFileSync(probe, PROBE);
  const variables = { IBID_SECRET: newSecret(), NODE_OPTIONS: `--import=${pathToFileURL(probe)}` };

  const rows = [];
  try {
    for (const memories of SIZES) {
      await writeBackupFile(file, (write) => write(grownFixture(memories)));
      await withSession({ databaseUrl: urlOf("postgres") }, (client) => client.query(`CREATE DATABASE of_${memories}`));
      for (const command of ["restore", "backup"]) {
        const { ended } = startIbid([command, file], { ...variables, DATABASE_URL: urlOf(`of_${memories}`) });
        const seconds = Math.round((await timed(() => ended)) / 1000);
        const { stdout, stderr } = await ended;
        if (!stdout.includes(`memories ${memories},`)) throw new Error(stdout + stderr);
        const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
        const [peakMB, fileMB] = [maxRSS / 2 ** 10, statSync(file).size / 2 ** 20].map(Math.round);
        const cpuSeconds = Math.round((userCPUTime + systemCPUTime) / 1e6);
        rows.push({ command, memories, seconds, cpuSeconds, peakMB, fileMB });
        console.log(JSON.stringify(rows.at(-1)));
      }
    }
  } finally {
    await postgres.close();
    folder.remove();
  }
  for (const command of ["restore", "backup"]) {
    const [small, large] = rows.filter((row) => row.command === command).map(({ peakMB }) => peakMB);
    target(
      `${command} takes under 1.5 times the memory for ten times the rows: ${small} and ${large} MB`,
      large < small * 1.5,
    );
  }
}

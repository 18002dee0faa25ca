import { backUp } from "../backup/back-up.ts";
import type { Totals } from "../backup/format.ts";
import { describePlace, findPlace, type Place } from "../backup/place.ts";
import { type RestoreOptions, restoreBackup } from "../backup/restore.ts";
import { errorCodeOf, SetupError } from "../base/errors.ts";
import { printNotice, printResult } from "./output.ts";

export async function backup(file: string, { dataDir }: { dataDir?: string }): Promise<void> {
  const place = begin(dataDir);
  const totals = await backUp(place, file).catch(explain("backup"));
  for (const table of totals.unreadable) {
    printNotice(`Warning: ${table} has values that an earlier IBID_SECRET encrypted. A restore cannot open them.`);
  }
  printResult({}, undefined, [`Backed up ${describePlace(place)} to ${file}: ${describeTotals(totals)}.`]);
}

export async function restore(file: string, { dataDir, ...flags }: RestoreOptions & { dataDir?: string }) {
  const place = begin(dataDir);
  if (place.databaseUrl && dataDir && flags.replace) {
    throw new SetupError(
      "DATABASE_URL is set, so this would replace that database and not the one in --data-dir. Unset it, or leave out --data-dir.",
    );
  }
  const options = { ...flags, formerSecret: process.env.IBID_FORMER_SECRET };
  const { header, totals, lost } = await restoreBackup(place, file, options).catch(explain("restore"));
  for (const [table, count] of Object.entries(lost)) printNotice(`Encrypted values left out of ${table}: ${count}.`);
  printResult({}, undefined, [
    `Restored the backup of ${header.createdAt} into ${describePlace(place)}: ${describeTotals(totals)}.`,
    `Start the server ${place.secret ? "with this same IBID_SECRET" : "without IBID_SECRET, since the folder has its own"}.`,
  ]);
}

function begin(dataDir: string | undefined): Place {
  // By default a signal skips the exit handlers, which delete the partial file.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));
  return findPlace({ ...process.env, IBID_DATA_DIR: dataDir ?? process.env.IBID_DATA_DIR });
}

/** Turns a database or file system error into a `SetupError`, which is printed without a stack trace. */
function explain(work: string) {
  return (error: unknown): never => {
    const isReported = error instanceof Error && (errorCodeOf(error) || /connection/i.test(error.message));
    throw isReported ? new SetupError(`The ${work} failed: ${error.message}.`) : error;
  };
}

function describeTotals({ rows, jobs }: Totals): string {
  const all = Object.values(rows).reduce((sum, count) => sum + count, 0);
  return `memories ${rows.Memory ?? 0}, rows in all ${all}, waiting jobs ${jobs}`;
}

import { inTurn } from "../../base/work.ts";
import type { Tx } from "../../db/database.ts";
import { memoriesAfter, rekeyMemories, type ScannedMemory, setHiddenForSecret } from "../../db/scan-queries.ts";
import { statementKey } from "../../domain/statement.ts";
import { holdsSecret } from "../../domain/stored-secrets.ts";
import type { Context } from "../context.ts";
import { writeFacts } from "../facts/write-facts.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { writePreferences } from "../preferences/preference.ts";

/** Raise it when the secret detector or `statementKey` changes. */
const SCAN_VERSION = 1;
const BATCH_SIZE = 5000;

interface Repair {
  row: ScannedMemory;
  statementKey: string;
  isSecret: boolean;
}

/**
 * Reads every stored memory with this release's rules, once, before the server answers. One that holds a secret is
 * hidden, and each gets its present key. An interrupted scan starts again, and finds less to change.
 */
export async function scanMemories(context: Context): Promise<void> {
  const { db, log } = context;
  if (((await db.memoryScan.findFirst())?.version ?? 0) >= SCAN_VERSION) return;
  let read = 0;
  for (let rows = await memoriesAfter(db, "", BATCH_SIZE); rows.length > 0; ) {
    const byHolder = new Map<string, Repair[]>();
    for (const row of rows) {
      const repair = await inTurn(() => repairOf(row));
      const holder = `${row.repositoryId ?? `user ${row.authorId}`}`;
      if (repair && !byHolder.get(holder)?.push(repair)) byHolder.set(holder, [repair]);
    }
    for (const repairs of byHolder.values()) {
      const { repositoryId, authorId } = (repairs[0] as Repair).row;
      await (repositoryId
        ? writeFacts(context, repositoryId, ({ tx }) => save(context, tx, repairs))
        : writePreferences(context, authorId as bigint, (tx) => save(context, tx, repairs)));
    }
    read += rows.length;
    log.info({ read }, "checking stored memories with this release's rules");
    rows = await memoriesAfter(db, (rows.at(-1) as ScannedMemory).id, BATCH_SIZE);
  }
  // Replicas may finish together, and an upsert is atomic only if `create` repeats the id of `where`.
  const scan = { id: 1, version: SCAN_VERSION };
  await db.memoryScan.upsert({ where: { id: scan.id }, create: scan, update: scan });
}

function repairOf(row: ScannedMemory): Repair | null {
  const key = statementKey(row.text, row.globs);
  const isSecret = holdsSecret({ ...row, citations: row.quotes.map((text) => ({ type: "text", text })) });
  const isCurrent = key === row.statementKey && isSecret === (row.stateBeforeSecret !== null);
  return isCurrent ? null : { row, statementKey: key, isSecret };
}

async function save(context: Context, tx: Tx, repairs: Repair[]): Promise<void> {
  const keys = repairs.map(({ row, statementKey }) => ({ id: row.id, text: row.text, statementKey }));
  await rekeyMemories(tx, keys);
  for (const { row, isSecret } of repairs) {
    if (isSecret === (row.stateBeforeSecret !== null)) continue;
    const changed = await setHiddenForSecret(tx, row.id, isSecret);
    if (changed && isSecret && row.repositoryId) await recordActivity(context, tx, row, { cause: "secret" });
  }
}

import { setTimeout as delay } from "node:timers/promises";
import { isIbidError } from "../../base/errors.ts";
import { inTurn } from "../../base/work.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { caselessKey, statementKey } from "../../domain/statement.ts";
import { type Entry, type ImportRecord, isFlaw } from "../../formats/record.ts";
import type { Context } from "../context.ts";
import { findRetired } from "../memories/retired-statements.ts";
import type { Destination } from "./import-destination.ts";
import type { RecordResult } from "./import-events.ts";
import { type Earlier, type ImportRun, type Outcome, type Planned, planRecord } from "./import-record.ts";

// A transaction holds the repository's lock and the embedded database's only connection, so a batch is kept small.
const BATCH_RECORDS = 50;
const BATCH_CHARACTERS = 256 * 1024;
/** Slow records are reported, and a closed connection is noticed, without waiting for a full batch. */
const BATCH_MS = 300;

interface Keys {
  exact: string;
  caseless: string;
}

interface Waiting {
  line: number;
  planned: Planned;
  /** Takes the outcome of the write, or its error. */
  settle(outcome: Outcome): void;
}

/** Yields results in the entries' order, and only once they are committed. Each record succeeds or fails alone. */
export async function* importInBatches(context: Context, run: ImportRun, entries: Entry[]) {
  for (let from = 0; from < entries.length; from += BATCH_RECORDS) {
    yield* importBatch(context, run, entries.slice(from, from + BATCH_RECORDS));
  }
}

async function* importBatch(context: Context, run: ImportRun, entries: Entry[]): AsyncGenerator<RecordResult[]> {
  const keys = new Map<Entry, Keys>();
  for (const entry of entries) if (!isFlaw(entry)) keys.set(entry, await inTurn(() => keysOf(entry)));
  const lookUps = new Map<string, Awaited<ReturnType<typeof lookUp>>>();
  const writer = batchWriter(context);
  const results: RecordResult[] = [];

  async function submit(record: ImportRecord, result: RecordResult): Promise<void> {
    guardText("id", record.externalId);
    result.externalId = record.externalId;
    const { exact, caseless } = keys.get(record) as Keys;
    // It needs the ids of the records before it.
    const replaces = Boolean(record.carried?.replacesIds.length);
    if (replaces || writer.holds(exact)) await writer.flush();
    const destination = await run.destinations.open(record);
    const found = lookUps.get(destination.key) ?? (await lookUp(context, destination, [...keys.values()]));
    lookUps.set(destination.key, found);
    const earlier = { known: found.known.get(exact), retired: found.retired.get(caseless) };
    const planned = await planRecord(context, run, destination, record, exact, earlier);
    const settle = (outcome: Outcome) => {
      Object.assign(result, outcome);
      if (outcome.outcome === "created" && outcome.id) found.known.set(exact, outcome);
    };
    if ("outcome" in planned) settle(planned);
    else if (replaces || !destination.saveAll) settle(planned.finish(await planned.save()));
    else
      writer.add(
        destination,
        exact,
        { line: record.line, planned, settle },
        JSON.stringify([planned.citations, record]).length,
      );
  }

  let startedAt = performance.now();
  for (const entry of entries) {
    if (isFlaw(entry)) results.push({ ...entry, outcome: entry.code ? "failed" : "skipped" });
    else {
      const result: RecordResult = { line: entry.line, outcome: "failed" };
      results.push(result);
      // Yield to the event loop: a record may await no I/O, so a run of them would block other requests.
      await inTurn(() => submit(entry, result)).catch((error) =>
        Object.assign(result, failure(context, entry.line, error)),
      );
    }
    if (entry !== entries.at(-1) && !writer.isFull() && performance.now() - startedAt < BATCH_MS) continue;
    await writer.flush();
    yield await inTurn(() => results.splice(0));
    startedAt = performance.now();
  }
}

function keysOf({ request: { fact, paths = [] } }: ImportRecord): Keys {
  return { exact: statementKey(fact, paths), caseless: caselessKey(fact, paths) };
}

async function lookUp(context: Context, { memories, holder }: Destination, keys: Keys[]) {
  const rows = await context.db.memory.findMany({
    where: { ...memories, statementKey: { in: keys.map(({ exact }) => exact) } },
    select: { id: true, state: true, statementKey: true, earlierWordingOf: true },
  });
  const statements = keys.map(({ caseless }) => ({ ...holder, key: caseless }));
  return {
    known: new Map<string, Earlier["known"]>(rows.map((row) => [row.statementKey, row])),
    retired: await findRetired(context, statements, memories),
  };
}

/** Collects new facts, and writes those of each repository in one transaction. */
function batchWriter(context: Context) {
  const batches = new Map<string, { destination: Destination; waiting: Waiting[] }>();
  const keys = new Set<string>();
  let characters = 0;
  let flushedAt = performance.now();
  return {
    holds: (key: string) => keys.has(key),
    isFull: () => characters > BATCH_CHARACTERS,
    add(destination: Destination, key: string, record: Waiting, size: number): void {
      const waiting = [...(batches.get(destination.key)?.waiting ?? []), record];
      batches.set(destination.key, { destination, waiting });
      keys.add(key);
      characters += size;
    },
    async flush(): Promise<void> {
      // The facts of a batch are dated back by a millisecond each, and must still be newer than the batch before.
      const early = keys.size - (performance.now() - flushedAt);
      if (early > 0) await delay(early);
      for (const { destination, waiting } of batches.values()) await write(context, destination, waiting);
      batches.clear();
      keys.clear();
      characters = 0;
      flushedAt = performance.now();
    },
  };
}

/** If the batch fails, each record is stored by itself, so that only those at fault fail. */
async function write(context: Context, destination: Destination, waiting: Waiting[]): Promise<void> {
  const stored = await destination.saveAll?.(waiting.map(({ planned }) => planned)).catch((error) => {
    if (!isIbidError(error)) context.log.warn({ error }, "a batch of records could not be imported");
    return undefined;
  });
  for (const [index, { line, planned, settle }] of waiting.entries()) {
    try {
      settle(planned.finish(stored?.[index] ?? (await planned.save())));
    } catch (error) {
      settle(failure(context, line, error));
    }
  }
}

function failure(context: Context, line: number, error: unknown): Outcome {
  if (isIbidError(error)) return { outcome: "failed", code: error.code, detail: error.message };
  context.log.error({ error, line }, "a record could not be imported");
  const detail = "Ibid failed to store this record. Import the file again; the cause is in the server's log.";
  return { outcome: "failed", code: "internal_error", detail };
}

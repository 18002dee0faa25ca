import { once } from "node:events";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { IbidError } from "../base/errors.ts";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import { packagePath } from "../base/package-path.ts";
import { inSlices, inTurn, type Work } from "../base/work.ts";
import { importTooLarge, limits } from "../domain/limits.ts";
import type { WorkerInput, WorkerResult, WorkerTask } from "./import-worker.ts";
import { parseFile } from "./parse-file.ts";
import type { Entry, ImportFile } from "./record.ts";
import { type Rule, type RuleFile, readRules } from "./rules/read-rules.ts";

/** The parsers cannot pause, so a larger file is parsed in a worker thread. */
const MAIN_THREAD_BYTES = 4096;
/** Markdown's blocks alone parse much faster. */
const MAIN_THREAD_MARKDOWN = 20_000;

/** V8's defaults would reserve hundreds of megabytes before the first byte is parsed. */
const WORKER_LIMITS = { codeRangeSizeMb: 16, maxYoungGenerationSizeMb: 8 };

/** One worker runs at a time, which bounds the memory that imports take. */
const oneAtATime = createKeyedMutex<"worker">();

/** Reads a file in any of the formats. Throws if the file is wrong as a whole. */
export async function readImportFile(bytes: Buffer, encoding?: string): Promise<ImportFile> {
  if (bytes.length > limits.importBytes) throw importTooLarge();
  if (bytes.length <= MAIN_THREAD_BYTES) return parseFile(bytes, encoding);
  const { result, entries } = await inWorker<Omit<ImportFile, "entries">, Entry>(bytes, { task: "import", encoding });
  return { ...result, entries };
}

export async function readRuleFile(text: string, isRestructured = false): Promise<RuleFile> {
  if (text.length <= MAIN_THREAD_MARKDOWN) return inTurn(() => readRules(text, isRestructured));
  const { result, entries } = await inWorker<Omit<RuleFile, "rules">, Rule>(Buffer.from(text), {
    task: "rules",
    isRestructured,
  });
  return { ...result, rules: entries };
}

function inWorker<Result, Item>(bytes: Buffer, task: WorkerTask) {
  return oneAtATime("worker", async () => {
    const { port1, port2 } = new MessageChannel();
    // Transferring a copy blocks for far less time than letting the worker clone the bytes.
    const { buffer } = new Uint8Array(bytes);
    const workerData: WorkerInput = { ...task, buffer, entriesPort: port2 };
    const worker = new Worker(packagePath("dist", "import-worker.js"), {
      workerData,
      transferList: [buffer, port2],
      resourceLimits: WORKER_LIMITS,
    });
    try {
      const [{ result, error }] = (await once(worker, "message")) as [WorkerResult];
      if (error) throw new IbidError(error.code, error.detail);
      return { result: result as Result, entries: await inSlices(receiveEntries<Item>(port1)) };
    } finally {
      await worker.terminate();
    }
  });
}

/** One message for each entry, since a single large one would block this thread while it is deserialized. */
function* receiveEntries<Item>(port: MessagePort): Work<Item[]> {
  const entries: Item[] = [];
  for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port)) {
    entries.push(received.message);
    yield;
  }
  return entries;
}

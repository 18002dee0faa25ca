import { once } from "node:events";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { IbidError } from "../base/errors.ts";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import { packagePath } from "../base/package-path.ts";
import { inSlices, type Work } from "../base/work.ts";
import { importTooLarge, limits } from "../domain/limits.ts";
import type { WorkerInput, WorkerResult } from "./import-worker.ts";
import { parseFile } from "./parse-file.ts";
import type { Entry, ImportFile } from "./record.ts";

/** The parsers cannot pause, so a larger file is parsed in a worker thread. */
const MAIN_THREAD_BYTES = 4096;

/** V8's defaults would reserve hundreds of megabytes before the first byte is parsed. */
const WORKER_LIMITS = { codeRangeSizeMb: 16, maxYoungGenerationSizeMb: 8 };

/** One worker runs at a time, which bounds the memory that imports take. */
const oneAtATime = createKeyedMutex<"worker">();

/** Reads a file in any of the formats. Throws if the file is wrong as a whole. */
export async function readImportFile(bytes: Buffer, encoding?: string): Promise<ImportFile> {
  if (bytes.length > limits.importBytes) throw importTooLarge();
  if (bytes.length <= MAIN_THREAD_BYTES) return parseFile(bytes, encoding);
  return oneAtATime("worker", () => parseInWorker(bytes, encoding));
}

async function parseInWorker(bytes: Buffer, encoding?: string): Promise<ImportFile> {
  const { port1, port2 } = new MessageChannel();
  // Transferring a copy blocks for far less time than letting the worker clone the bytes.
  const { buffer } = new Uint8Array(bytes);
  const workerData: WorkerInput = { buffer, encoding, entriesPort: port2 };
  const worker = new Worker(packagePath("dist", "import-worker.js"), {
    workerData,
    transferList: [buffer, port2],
    resourceLimits: WORKER_LIMITS,
  });
  try {
    const [result] = (await once(worker, "message")) as [WorkerResult];
    if ("code" in result) throw new IbidError(result.code, result.detail);
    return { ...result, entries: await inSlices(receiveEntries(port1)) };
  } finally {
    await worker.terminate();
  }
}

/** One message for each entry, since a single large one would block this thread while it is deserialized. */
function* receiveEntries(port: MessagePort): Work<Entry[]> {
  const entries: Entry[] = [];
  for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port)) {
    entries.push(received.message);
    yield;
  }
  return entries;
}

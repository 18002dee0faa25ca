import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { type ErrorCode, isIbidError } from "../base/errors.ts";
import { parseFile } from "./parse-file.ts";
import type { ImportFile } from "./record.ts";

export interface WorkerInput {
  buffer: ArrayBuffer;
  encoding?: string;
  entriesPort: MessagePort;
}

export type WorkerResult = Omit<ImportFile, "entries"> | { code: ErrorCode; detail: string };

function run({ buffer, encoding, entriesPort }: WorkerInput): WorkerResult {
  try {
    const { entries, ...file } = parseFile(Buffer.from(buffer), encoding);
    for (const entry of entries) entriesPort.postMessage(entry);
    return file;
  } catch (error) {
    if (!isIbidError(error)) throw error;
    return { code: error.code, detail: error.message };
  }
}

// The listener keeps this thread, and so its port, open until the main thread has received every entry.
parentPort?.on("message", () => undefined);
parentPort?.postMessage(run(workerData));

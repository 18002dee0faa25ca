import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { type ErrorCode, isIbidError } from "../base/errors.ts";
import { parseFile } from "./parse-file.ts";
import { readRules } from "./rules/read-rules.ts";

export type WorkerTask = { task: "import"; encoding?: string } | { task: "rules"; isRestructured: boolean };

export type WorkerInput = WorkerTask & { buffer: ArrayBuffer; entriesPort: MessagePort };

/** The result lacks its long list, which goes through the port. */
export type WorkerResult = { result?: unknown; error?: { code: ErrorCode; detail: string } };

function parse(input: WorkerInput) {
  const bytes = Buffer.from(input.buffer);
  if (input.task === "import") return parseFile(bytes, input.encoding);
  const { rules, ...file } = readRules(bytes.toString(), input.isRestructured);
  return { ...file, entries: rules };
}

function run(input: WorkerInput): WorkerResult {
  try {
    const { entries, ...result } = parse(input);
    for (const entry of entries) input.entriesPort.postMessage(entry);
    return { result };
  } catch (error) {
    if (!isIbidError(error)) throw error;
    return { error: { code: error.code, detail: error.message } };
  }
}

// The listener keeps this thread, and so its port, open until the main thread has received every entry.
parentPort?.on("message", () => undefined);
parentPort?.postMessage(run(workerData));

import { rm, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { SetupError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { packagePath } from "../base/package-path.ts";
import { withTimeout } from "../base/timeout.ts";

/** Recovery may need a new segment of the write-ahead log, which has 16 MB. */
const ROOM_TO_START_BYTES = 20 * 1024 * 1024;
const DISK_POLL_MS = 500;
const MAX_RETRY_DELAY_MS = 30_000;
/** The recovery timeout. PGlite may hang if the disk fills again during recovery. */
const RECOVERY_TIMEOUT_MS = 120_000;

interface Thread {
  worker: Worker;
  /** Resolves at the thread's next message, and rejects if it ends first. */
  nextMessage(): Promise<void>;
  ended: Promise<void>;
}

function startThread(workerData: { folder: string; socketPath: string }): Thread {
  const worker = new Worker(packagePath("dist", "pglite-worker.js"), { workerData });
  let failure: unknown = new Error("its thread ended");
  worker.on("error", (error) => {
    failure = error;
  });
  const ended = new Promise<void>((resolve) => worker.once("exit", () => resolve()));
  const nextMessage = () =>
    new Promise<void>((resolve, reject) => {
      worker.once("message", () => resolve());
      void ended.then(() => reject(failure));
    });
  return { worker, nextMessage, ended };
}

async function hasRoom(folder: string): Promise<boolean> {
  const disk = await statfs(folder).catch(() => statfs(dirname(folder)).catch(() => null));
  return !disk || disk.blocks === 0 || disk.bavail * disk.bsize >= ROOM_TO_START_BYTES;
}

/** Runs the database thread, and restarts it after a crash once the disk has room. Returns a stop function. */
export async function keepDatabaseRunning(folder: string, socketPath: string, log?: Log): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const pause = (ms: number) => delay(ms, undefined, { signal: stopping.signal }).catch(() => undefined);
  let thread = startThread({ folder, socketPath });
  await thread.nextMessage().catch(async (error) => {
    if (await hasRoom(folder)) throw error;
    throw new SetupError(`The disk that holds ${folder} is full. Make room there, and start Ibid again.`);
  });
  let isUp = true;

  async function restart(): Promise<void> {
    for (let pauseMs = DISK_POLL_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_RETRY_DELAY_MS)) {
      while (!stopping.signal.aborted && !(await hasRoom(folder))) await pause(DISK_POLL_MS);
      await rm(socketPath, { force: true }).catch(() => undefined);
      if (stopping.signal.aborted) return;
      thread = startThread({ folder, socketPath });
      try {
        await withTimeout(thread.nextMessage(), RECOVERY_TIMEOUT_MS);
        isUp = true;
        return log?.info("the embedded database is running again");
      } catch (error) {
        await thread.worker.terminate();
        if (!stopping.signal.aborted) log?.error({ error }, "the embedded database could not be started again");
        await pause(pauseMs);
      }
    }
  }

  async function watch(): Promise<void> {
    for (await thread.ended; !stopping.signal.aborted; await thread.ended) {
      isUp = false;
      const what = (await hasRoom(folder)) ? "crashed, and starts again" : "stopped, and waits for room on its disk";
      log?.error(`the embedded database ${what}`);
      await restart();
    }
  }

  const watching = watch();
  return async () => {
    stopping.abort();
    if (isUp) {
      thread.worker.postMessage("stop");
      // If it cannot close cleanly, the next start recovers from the write-ahead log.
      await withTimeout(thread.nextMessage(), (await hasRoom(folder)) ? RECOVERY_TIMEOUT_MS : 5000).catch(
        () => undefined,
      );
    }
    await thread.worker.terminate();
    await watching;
  };
}

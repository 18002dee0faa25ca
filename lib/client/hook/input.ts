import { isatty } from "node:tty";
import { orUndefined } from "../../base/or-undefined.ts";

/** An agent writes its input before Node has started, so if nothing arrives within this timeout, nothing will. */
const FIRST_CHUNK_TIMEOUT_MS = 60;
const NEXT_CHUNK_TIMEOUT_MS = 300;

export type Fields = Record<string, unknown>;

/** Resolves as soon as the JSON is complete, without waiting for stdin to close. */
export function readHookFields(firstChunkTimeoutMs = FIRST_CHUNK_TIMEOUT_MS): Promise<Fields> {
  if (isatty(0)) return Promise.resolve({});
  const nextChunkTimeoutMs = Math.max(firstChunkTimeoutMs, NEXT_CHUNK_TIMEOUT_MS);
  return new Promise((resolve) => {
    let text = "";
    let timer: NodeJS.Timeout | undefined;
    // No input stands for a start, but input that is cut short may be any event.
    const giveUp = () => resolve(text ? { hook_event_name: "unknown" } : {});
    const restartTimeout = (ms: number) => {
      const received = text.length;
      clearTimeout(timer);
      // On a busy machine the timer can fire before stdin has been polled.
      timer = setTimeout(() => setImmediate(() => text.length === received && giveUp()), ms);
    };
    restartTimeout(firstChunkTimeoutMs);
    setTimeout(giveUp, 2 * nextChunkTimeoutMs);
    process.stdin.setEncoding("utf8").on("data", (chunk) => {
      text += chunk;
      const input = /\}\s*$/.test(`${chunk}`) && orUndefined(() => JSON.parse(text.trim()));
      return input ? resolve(input) : restartTimeout(nextChunkTimeoutMs);
    });
    process.stdin.on("end", () => resolve({})).on("error", () => resolve({}));
  });
}

import { isatty } from "node:tty";
import { orUndefined } from "../../base/or-undefined.ts";

/** What Ibid uses of the JSON that an agent gives its hooks. */
export type HookInput = Partial<ReturnType<typeof hookInputOf>>;

/** An agent writes its input before Node has started, so if nothing arrives within this timeout, nothing will. */
const FIRST_CHUNK_TIMEOUT_MS = 60;
const NEXT_CHUNK_TIMEOUT_MS = 300;

type Fields = Record<string, unknown>;

export async function readHookInput(): Promise<HookInput> {
  return hookInputOf(await readHookFields(NEXT_CHUNK_TIMEOUT_MS, FIRST_CHUNK_TIMEOUT_MS));
}

/** Resolves as soon as the JSON is complete, without waiting for stdin to close. */
export function readHookFields(nextChunkTimeoutMs: number, firstChunkTimeoutMs = nextChunkTimeoutMs): Promise<Fields> {
  if (isatty(0)) return Promise.resolve({});
  return new Promise((resolve) => {
    let text = "";
    let timer: NodeJS.Timeout | undefined;
    const restartTimeout = (ms: number) => {
      const received = text.length;
      clearTimeout(timer);
      // On a busy machine the timer can fire before stdin has been polled.
      timer = setTimeout(() => setImmediate(() => text.length === received && resolve({})), ms);
    };
    restartTimeout(firstChunkTimeoutMs);
    setTimeout(() => resolve({}), 2 * nextChunkTimeoutMs);
    process.stdin.setEncoding("utf8").on("data", (chunk) => {
      text += chunk;
      const input = /\}\s*$/.test(`${chunk}`) && orUndefined(() => JSON.parse(text.trim()));
      return input ? resolve(input) : restartTimeout(nextChunkTimeoutMs);
    });
    process.stdin.on("end", () => resolve({})).on("error", () => resolve({}));
  });
}

export function hookInputOf(fields: Fields) {
  const first = (...values: unknown[]) =>
    values.find((value) => typeof value === "string" && value) as string | undefined;
  const event = first(fields.hook_event_name, fields.hookEventName);
  return {
    // Cursor names its folders, and may run a hook from elsewhere.
    cwd: first(fields.cwd, (fields.workspace_roots as unknown[] | undefined)?.[0]),
    session: first(fields.session_id, fields.sessionId),
    prompt: first(fields.prompt),
    /** The agent's name for the event, which the answer must repeat. */
    event: /^[A-Z]\w{1,40}$/.test(event ?? "") ? event : undefined,
    /** Why the session starts, such as `resume`. */
    source: first(fields.source),
  };
}

import { AsyncLocalStorage } from "node:async_hooks";
import { type DestinationStream, type Logger, pino } from "pino";
import { errorCodeOf, isIbidError } from "./errors.ts";
import { networkCause } from "./network-cause.ts";

export type Log = Logger;

const ambientFields = new AsyncLocalStorage<object>();

/** Adds the fields to every log line written during `work`, including its async calls. */
export function withLogFields<Result>(fields: object, work: () => Result): Result {
  return ambientFields.run(fields, work);
}

/** Logs go to stderr, which leaves stdout for results. A write error, such as a full disk, must not stop the server. */
function standardError(): DestinationStream {
  return pino.destination({ fd: 2, maxLength: 2 ** 20 }).on("error", () => {});
}

export function createLog(level: string, destination: DestinationStream = standardError()): Log {
  const mixin = () => ({ ...ambientFields.getStore() });
  return pino({ level, base: null, mixin, serializers: { error: describeError } }, destination);
}

/** Another library's error message can quote a query or a payload, so only its name, code and stack frames are logged. */
export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { name: typeof error };
  if (error instanceof AggregateError && error.errors.length > 0) return describeError(error.errors[0]);
  const frames = (error.stack ?? "").replace(error.message, "").split("\n").slice(1, 7);
  return {
    name: error.name,
    code: errorCodeOf(error),
    status: "status" in error ? error.status : undefined,
    message: isIbidError(error, "github_unavailable") || error.name === "GitError" ? error.message : undefined,
    network: error.cause === undefined ? networkCause(error) : undefined,
    frames: frames.map((frame) => frame.trim()),
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  };
}

import { AsyncLocalStorage } from "node:async_hooks";
import { type DestinationStream, type Logger, pino } from "pino";
import { errorCodeOf, isIbidError } from "./errors.ts";

export type Log = Logger;

const ambientFields = new AsyncLocalStorage<object>();

/** Adds the fields to every line that is logged on behalf of `work`, however deep. */
export function withLogFields<Result>(fields: object, work: () => Result): Result {
  return ambientFields.run(fields, work);
}

/** Logs go to standard error, which leaves standard output to results. A full disk there must not stop the server. */
function standardError(): DestinationStream {
  const destination = pino.destination({ fd: 2, maxLength: 2 ** 20 }).on("error", () => {});
  let waiting = "";
  const flush = () => {
    process.off("exit", flush);
    destination.write(waiting);
    waiting = "";
  };
  // The lines of one turn of the event loop go in one write.
  return {
    write(line) {
      if (waiting === "") {
        setImmediate(flush);
        process.on("exit", flush);
      }
      waiting += line;
    },
  };
}

export function createLog(level: string, destination: DestinationStream = standardError()): Log {
  const mixin = () => ({ ...ambientFields.getStore() });
  return pino({ level, base: null, mixin, serializers: { error: describeError } }, destination);
}

/** Messages of other libraries' errors can quote a query or a payload, so only the kind and place are kept. */
export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { name: typeof error };
  if (error instanceof AggregateError && error.errors.length > 0) return describeError(error.errors[0]);
  const frames = (error.stack ?? "").replace(error.message, "").split("\n").slice(1, 7);
  return {
    name: error.name,
    code: errorCodeOf(error),
    status: "status" in error ? error.status : undefined,
    message: isIbidError(error, "github_unavailable") || error.name === "GitError" ? error.message : undefined,
    frames: frames.map((frame) => frame.trim()),
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  };
}

import { IbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";

/** A hash of the values, not a counter: the rows also change for reasons that are no conflict, such as a push. */
export function revisionOf(values: unknown): string {
  return sha256(JSON.stringify(values)).slice(0, 16);
}

export function withRevision<Values extends object>(values: Values): Values & { revision: string } {
  return { ...values, revision: revisionOf(values) };
}

/** Call it under the lock that the write holds. A request without a revision overwrites. */
export function requireRevision(expected: string | undefined, current: string): void {
  if (expected === undefined || expected === current) return;
  throw new IbidError(
    "conflict",
    'These settings have changed since you read them, so nothing was saved. Read them again, and send your change with the new "revision".',
  );
}

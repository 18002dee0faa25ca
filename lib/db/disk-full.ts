import { errorCodeOf } from "../base/errors.ts";

const DISK_FULL = "53100";

/** Prisma does not expose PostgreSQL's error code, so the message is checked too. */
export function isDiskFull(error: unknown): boolean {
  return errorCodeOf(error) === DISK_FULL || (error instanceof Error && /No space left on device/.test(error.message));
}

import { errorCodeOf } from "../base/errors.ts";

const DISK_FULL = "53100";

/** Prisma keeps PostgreSQL's code only in its own message. */
export function isDiskFull(error: unknown): boolean {
  return errorCodeOf(error) === DISK_FULL || (error instanceof Error && /No space left on device/.test(error.message));
}

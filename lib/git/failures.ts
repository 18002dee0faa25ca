import { statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { errorCodeOf, IbidError, isIbidError, TimedOut } from "../base/errors.ts";
import { isGone } from "./inventory.ts";
import { CorruptMirror, GitError } from "./run-git.ts";

export class DiskFull extends GitError {}

const NEARLY_FULL_BYTES = 64 * 1024;

const noRoom = /no space left|out of diskspace|quota exceeded|file too large/i;
const unreadable =
  /corrupt|inflate|could not (?:read|parse) (?!username)|unable to (?:read|unpack|parse)|failed to (?:read|traverse)|bad (?:object|tree|config)|not a valid|not a git repository|packfile .{0,1000} (?:does not|cannot|claims)|index file|invalid revision range|is empty|repo version/i;
const ofRemote =
  /^remote: |unable to access|RPC failed|authentication failed|could not read username|repository .{0,1000}not found|remote error|not our ref|early EOF|hung up|unexpected disconnect|is this a git repository|protocol error|bad line length|expected (?:flush|'|response)/im;

/** Git's own message, without URLs and remote output, which could match the patterns above by accident. */
const localMessage = ({ message }: Error) => message.replace(/\bhttps?:\S+|remote: .*/g, "");

export function isUnreadable(error: unknown): boolean {
  return (
    error instanceof CorruptMirror ||
    isGone(error) ||
    (error instanceof GitError && unreadable.test(localMessage(error)))
  );
}

export function isRateLimit(error: unknown): boolean {
  return error instanceof GitError && /(?:error:|HTTP) 429/.test(error.message);
}

/** Git has many more error messages for corrupt files than for the network, so corruption is the default. */
export async function classifyFetchError(error: unknown, gitDir: string): Promise<unknown> {
  if (isIbidError(error) || !(error instanceof Error)) return error;
  if (error instanceof GitError && ofRemote.test(error.message.replace(/^git \w+ failed: /, ""))) {
    if (!unreadable.test(localMessage(error)) && !noRoom.test(localMessage(error))) return error;
  }
  const isNoRoom = ["ENOSPC", "EDQUOT"].includes(`${errorCodeOf(error)}`) || noRoom.test(localMessage(error));
  if (isNoRoom || (await isFull(dirname(gitDir)))) return new DiskFull(`The disk is full: ${error.message}`);
  const wasKilled = error instanceof GitError && !(error instanceof CorruptMirror) && error.exitCode === null;
  return isGone(error) || (error instanceof GitError && !wasKilled) ? new CorruptMirror(error.message) : error;
}

/** Git does not always say why it could not write. */
async function isFull(folder: string): Promise<boolean> {
  const room = await statfs(folder).catch(() => null);
  return room !== null && room.blocks > 0 && room.bavail * room.bsize < NEARLY_FULL_BYTES;
}

/** All causes get one error code, which makes a read return `unknown`, a write fail, and a job retry. */
export function codeUnavailable(cause: unknown): IbidError {
  const retryAfterSeconds = isIbidError(cause) ? cause.retryAfterSeconds : undefined;
  return new IbidError("github_unavailable", explanationOf(cause), { cause, retryAfterSeconds });
}

function explanationOf(cause: unknown): string {
  if (cause instanceof DiskFull) {
    return "The server's disk is full, so the repository's code could not be fetched. The operator must make room.";
  }
  if (cause instanceof CorruptMirror)
    return "The server's copy of the repository's code is damaged. Try again shortly.";
  if (cause instanceof TimedOut) {
    return "The repository's code is still being fetched from GitHub. Try again shortly.";
  }
  const reason = isRateLimit(cause) ? ", which is limiting requests" : "";
  return `The repository's code could not be fetched from GitHub${reason}. Try again shortly.`;
}

import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { errorCodeOf } from "./errors.ts";

// These are synchronous, so use them only at start-up, in commands and in the database thread.

/** Errors to ignore: some file systems cannot fsync a folder, and a folder may be unreadable or already removed. */
const cannotSyncFolder = ["EINVAL", "ENOTSUP", "EBADF", "EISDIR", "EPERM", "EACCES", "ENOENT"];

function syncPath(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A file's name is stored in its folder, so creating or renaming one is durable only once the folder is synced. */
export function syncFolder(folder: string): void {
  try {
    syncPath(folder);
  } catch (error) {
    if (!cannotSyncFolder.includes(`${errorCodeOf(error)}`)) throw error;
  }
}

export function syncTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) syncTree(join(folder, entry.name));
    else if (entry.isFile()) syncPath(join(folder, entry.name));
  }
  syncFolder(folder);
}

/** The caller must have synced the file or folder that is renamed. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  for (const folder of new Set([dirname(to), dirname(from)])) syncFolder(folder);
}

/** Creates a private folder and any missing parents. */
export function makeFolderDurably(folder: string): void {
  const path = resolve(folder);
  const first = mkdirSync(path, { recursive: true, mode: 0o700 });
  for (let made = path; first && made.length >= first.length; made = dirname(made)) syncFolder(dirname(made));
}

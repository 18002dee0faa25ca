import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { errorCodeOf } from "./errors.ts";

// These block, so they are for start-up, commands and the database's thread.

/** Some file systems cannot sync a folder, a folder may be writable but not readable, and a removed one needs nothing. */
const cannotSyncFolder = ["EINVAL", "ENOTSUP", "EBADF", "EISDIR", "EPERM", "EACCES", "ENOENT"];

function syncPath(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A file's name is stored in its folder, so syncing the file alone does not keep a new or renamed one. */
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

/** What is renamed must have been synced. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  for (const folder of new Set([dirname(to), dirname(from)])) syncFolder(folder);
}

/** Creates a private folder, and any missing ones above it. */
export function makeFolderDurably(folder: string): void {
  const path = resolve(folder);
  const first = mkdirSync(path, { recursive: true, mode: 0o700 });
  for (let made = path; first && made.length >= first.length; made = dirname(made)) syncFolder(dirname(made));
}

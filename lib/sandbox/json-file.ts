import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

export function readJson<T>(file: string): T | undefined {
  return existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as T) : undefined;
}

/** Synchronous, so that writes stay in order, and atomic, so that a kill leaves a complete file. */
export function replaceFile(file: string, content: string): void {
  writeFileSync(`${file}.new`, content, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

export const writeJson = (file: string, value: unknown) => replaceFile(file, JSON.stringify(value));

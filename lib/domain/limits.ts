import { IbidError } from "../base/errors.ts";

const KB = 1024;
const MB = 1024 * KB;

export const limits = {
  textCharacters: 1000,
  subjectCharacters: 80,
  reasonCharacters: 2000,
  citations: 20,
  /** Answers to re-checks that a citation keeps. */
  answers: 50,
  modelRechecksPerDay: 200,
  citationCharacters: 2000,
  globs: 20,
  pathCharacters: 1000,
  snippetBytes: 64 * KB,
  taskBytes: 16 * KB,
  apiBodyBytes: MB,
  importBytes: 50 * MB,
  webhookBytes: 25 * MB,
  factsPerRepository: 100_000,
  preferencesPerPerson: 2000,
  noteBytes: 256 * KB,
  notesPerPerson: 500,
  notePathCharacters: 255,
  sensitiveGlobs: 100,
  exportsPerHour: 10,
  citedFileBytes: 5 * MB,
  pageSize: 100,
  /** How many facts a console's search reads for one page. */
  searchedFacts: 20_000,
  recalledFacts: 1000,
  confirmationsPerComment: 50,
  backfilledPulls: 2000,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MB ? `${bytes / MB} MB` : `${bytes / KB} KB`;
}

export function tooLarge(what: string, limit: string, fix: string): IbidError {
  return new IbidError("too_large", `${what} is past the limit of ${limit}. ${fix}`);
}

export const importTooLarge = () => tooLarge("The file", formatBytes(limits.importBytes), "Split it.");
export const repositoryFull = () => tooLarge("This repository", "100,000 facts", "Delete some first.");
export const preferencesFull = () => tooLarge("Your list", "2,000 preferences", "Delete some first.");

export function checkCitationCount(count: number): void {
  if (count > limits.citations) throw tooLarge("The list of citations", `${limits.citations}`, "Cite fewer.");
}

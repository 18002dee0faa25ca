import { IbidError, isIbidError } from "../base/errors.ts";
import { limits, tooLarge } from "../domain/limits.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { type CitationObject, type StoreRequest, storeRequest } from "../domain/requests.ts";
import { NO_REASON } from "../domain/required-reason.ts";
import type { Carried } from "./carried.ts";

export const formatNames = {
  memories: "Ibid or Copilot export",
  "copilot-memories": "copilot-memories.jsonl",
  coderabbit: "CodeRabbit learnings",
  mem0: "mem0 export",
  "mcp-memory": "MCP memory server file",
  rules: "Markdown rule file",
} as const;

export type Format = keyof typeof formatNames;

export interface NamedRepository {
  type: "repository";
  host?: string;
  /** The host of a link in the record, which is weaker evidence than a field that names it. */
  linkedHost?: string;
  owner?: string;
  name: string;
}

export interface NamedPerson {
  type: "user";
  id?: number;
  login?: string;
}

/** One memory of a file, in the same shape whatever the format. It has not passed the guard. */
export interface ImportRecord {
  line: number;
  externalId?: string;
  /** Absent where the format does not say whose memory it is. */
  scope?: NamedRepository | NamedPerson;
  /** The user that the record is about, in a format that has no scope. */
  person?: string;
  request: Omit<StoreRequest, "citations"> & { citations: (string | CitationObject)[] };
  carried?: Carried;
}

/** A record that could not be read or, with no code, a part of the file that is none. */
export interface Flaw {
  line: number;
  code?: IbidError["code"];
  detail: string;
}

export type Entry = ImportRecord | Flaw;

export interface ReadFile {
  format: Format;
  entries: Entry[];
}

export interface ImportFile extends ReadFile {
  encoding: string;
}

export type Draft = Omit<ImportRecord, "line">;

export function isFlaw(entry: Entry): entry is Flaw {
  return "detail" in entry;
}

export function malformed(detail: string): IbidError {
  return new IbidError("invalid_request", detail);
}

export function flawAt(line: number, detail: string): Flaw {
  return { line, code: "invalid_request", detail };
}

/** Turns a refusal into a flaw, so that reading goes on and every flaw is reported. */
export function entryAt(line: number, read: () => Draft): Entry {
  try {
    return { line, ...read() };
  } catch (error) {
    if (!isIbidError(error)) throw error;
    return { line, code: error.code, detail: error.message };
  }
}

/** Twice what a repository holds. A file of tiny records would otherwise fill the server's memory. */
export const MAX_ENTRIES = 2 * limits.factsPerRepository;

export const tooManyRecords = () =>
  tooLarge("The file", "200,000 records", "Split it. A repository holds 100,000 facts.");

export function addEntry(entries: Entry[], entry: Entry): void {
  if (entries.push(entry) > MAX_ENTRIES) throw tooManyRecords();
}

/** Validates a record's fields with the schema of a store request. */
export function requestOf(fields: Partial<Record<keyof StoreRequest, unknown>>): ImportRecord["request"] {
  const request = parseRequest(storeRequest, fields.reason === NO_REASON ? { ...fields, reason: undefined } : fields);
  const citations = [request.citations ?? []].flat().map((citation) => {
    if (typeof citation === "string" || citation.type !== "kept") return citation;
    throw malformed('A citation\'s "type" must be file or text.');
  });
  return { ...request, citations };
}

/** Truncates a heading or a name to the length of a subject. */
export function asSubject(text: string): string {
  return [...text.trim().slice(0, 2 * limits.subjectCharacters)].slice(0, limits.subjectCharacters).join("");
}

import { z } from "zod";
import { characters, login, notEmpty } from "../domain/fields.ts";
import { parseExactly, parseRequest } from "../domain/parse-request.ts";
import { carried } from "./carried.ts";
import { columnOf, learningOf } from "./coderabbit.ts";
import { visitJsonRecords } from "./json-values.ts";
import {
  addEntry,
  asSubject,
  type Draft,
  type Entry,
  entryAt,
  type Format,
  flawAt,
  isFlaw,
  malformed,
  type ReadFile,
  requestOf,
} from "./record.ts";

type Fields = Record<string, unknown>;
type JsonFormat = Exclude<Format, "rules">;
type FileSoFar = { format?: JsonFormat; entries: Entry[] };

const label = z.union([characters(200), z.number().transform(String)]).optional();
const words = z.string().trim().min(1, notEmpty);

const memoryLine = z.object({
  type: z.literal("memory"),
  version: z.literal([1, "1"], "must be 1"),
  externalId: label,
  scope: z.discriminatedUnion("type", [
    z.object({
      type: z.literal("repository"),
      repository: z.object({ host: words.optional(), owner: login, name: z.string().regex(/^[\w.-]{1,100}$/) }),
    }),
    z.object({
      type: z.literal("user"),
      login: words.optional(),
      user: z.union([words.transform((name) => ({ login: name })), z.object({ login: words.optional() })]).optional(),
    }),
  ]),
});

const withCarried = z.object({ ibid: carried.nullish() });

function exportedMemory(fields: Fields): Draft {
  const { type, version, fact, subject, reason, citations } = fields;
  const { externalId, scope } = parseRequest(memoryLine, {
    type,
    version,
    externalId: fields.externalId,
    scope: fields.scope,
  });
  // In an anchor, null is a value.
  const ibid = parseExactly(withCarried, fields).ibid ?? undefined;
  const person = { id: ibid?.authorId ?? undefined, login: ibid?.author ?? undefined };
  return {
    externalId,
    scope:
      scope.type === "repository"
        ? { type: scope.type, ...scope.repository }
        : { type: scope.type, ...person, login: scope.user?.login ?? scope.login ?? person.login },
    request: requestOf({ fact, subject, reason, citations, paths: ibid?.paths, source: ibid?.source }),
    carried: ibid,
  };
}

const withId = z.object({ id: label });

function copilotMemory(fields: Fields): Draft {
  // Ignoring its scope would put it where the rest of the file goes.
  if ("scope" in fields) return exportedMemory(fields);
  const { id, fact, subject, reason, citations, paths, source } = fields;
  return {
    externalId: parseRequest(withId, { id }).id,
    request: requestOf({ fact, subject, reason, citations, paths, source }),
  };
}

const mem0Result = z.object({ id: label, memory: words, user_id: label, userId: label });

function mem0Memory(fields: Fields): Draft {
  const { id, memory, user_id, userId } = parseRequest(mem0Result, fields);
  const { subject, category } = (fields.metadata ?? {}) as Fields;
  const topic = [subject, category, fields.categories].flat().find((value) => typeof value === "string");
  return {
    externalId: id,
    person: user_id ?? userId,
    request: requestOf({ fact: memory, subject: topic && asSubject(topic), source: { agent: "mem0" } }),
  };
}

function learning(fields: Fields): Draft {
  const known = Object.entries(fields).filter(([name]) => columnOf(name));
  if (known.some(([, value]) => value && typeof value === "object")) {
    throw malformed("A learning's fields must be text or numbers.");
  }
  return learningOf(Object.fromEntries(known.map(([name, value]) => [columnOf(name), `${value ?? ""}`])));
}

const entity = z.object({ name: words, observations: z.array(z.unknown()) });
const relation = z.object({ from: words, to: words, relationType: words });

/** An entity gives a record for each observation, which seldom names what it is about. */
function* graphEntries(line: number, fields: Fields): Generator<Entry> {
  const statement = (name: string, fact: string): Draft => ({
    request: requestOf({ fact, subject: asSubject(name), source: { agent: "mcp-memory" } }),
  });
  if (fields.type === "relation" || "relationType" in fields) {
    yield entryAt(line, () => {
      const { from, to, relationType } = parseRequest(relation, fields);
      return statement(from, `${from} ${relationType.replaceAll("_", " ")} ${to}`);
    });
    return;
  }
  const parsed = entity.safeParse(fields).data;
  if (!parsed) yield flawAt(line, 'An entity needs a "name" and a list of "observations".');
  for (const observation of parsed?.observations ?? []) {
    yield entryAt(line, () => {
      if (!parsed || typeof observation !== "string" || observation.trim() === "") {
        throw malformed("An observation must be text, and not empty.");
      }
      const namesIt = observation.toLowerCase().startsWith(`${parsed.name.toLowerCase()} `);
      return statement(parsed.name, namesIt ? observation : `${parsed.name}: ${observation.trim()}`);
    });
  }
}

const readers = { memories: exportedMemory, "copilot-memories": copilotMemory, mem0: mem0Memory, coderabbit: learning };

function formatOf(fields: Fields): JsonFormat | undefined {
  if ("observations" in fields || "relationType" in fields) return "mcp-memory";
  if ("memory" in fields) return "mem0";
  if (Object.keys(fields).some((name) => columnOf(name) === "learning")) return "coderabbit";
  if (fields.type === "memory" || "scope" in fields) return "memories";
  return "fact" in fields ? "copilot-memories" : undefined;
}

function addObject(file: FileSoFar, line: number, fields: Fields): void {
  // The first recognized record sets the format, so that the error for a later one names the missing field.
  file.format ??= formatOf(fields);
  const { format } = file;
  if (!format) {
    addEntry(file.entries, flawAt(line, 'This is in no known format: it has no "fact", "memory" or "learning".'));
  } else if (format !== "mcp-memory") {
    const entry = entryAt(line, () => readers[format](fields));
    // In an array on one line, the line does not say which record is meant.
    const sharesLine = file.entries.at(-1)?.line === line;
    if (isFlaw(entry) && sharesLine) entry.detail = `Record ${file.entries.length + 1}: ${entry.detail}`;
    addEntry(file.entries, entry);
  } else {
    for (const entry of graphEntries(line, fields)) addEntry(file.entries, entry);
  }
}

export function readJson(text: string, firstLine: number): ReadFile {
  const file: FileSoFar = { entries: [] };
  visitJsonRecords(text, firstLine, (record) => {
    if ("fields" in record) addObject(file, record.line, record.fields);
    else addEntry(file.entries, record);
  });
  return { format: file.format ?? "memories", entries: file.entries };
}

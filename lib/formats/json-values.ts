import { type JSONVisitor, parse, printParseErrorCode, visit } from "jsonc-parser";
import { isIbidError } from "../base/errors.ts";
import { type Flaw, flawAt, MAX_ENTRIES, malformed, tooManyRecords } from "./record.ts";

// jsonc-parser is used because JSON.parse reports no lines, and quotes the text, which may be secret, in its errors.

const MAX_DEPTH = 32;
/** Above what twenty citations with all their anchors can take. */
const MAX_RECORD_CHARACTERS = 12 * 1024 * 1024;
/** These bound the memory that one record takes. */
const MAX_FIELDS = 20_000;
const MAX_VALUES = 250_000;

const listKeys = new Set(["results", "memories", "learnings", "entities", "relations", "items", "records", "data"]);
const recordKeys = new Set(["fact", "memory", "learning", "observations", "scope"]);
const options = { allowTrailingComma: true };

export type JsonRecord = { line: number; fields: Record<string, unknown> } | Flaw;

/** Where a JSON value stands in the source, and how much it holds. */
interface Span {
  key: string;
  line: number;
  start: number;
  end: number;
  isArray: boolean;
  fields: number;
  values: number;
  /** Only those that may be records or lead to them. */
  children: Span[];
}

/** The records of JSON Lines, an array, pretty-printed objects or a wrapper such as `{"results":[…]}`. */
export function visitJsonRecords(text: string, firstLine: number, take: (record: JsonRecord) => void): void {
  // Parsed one by one, every bad line is reported. A document is read up to its first syntax error.
  const [first = "", second = ""] = text.split("\n", 2).map((line) => line.trim());
  const isLines = first.startsWith("{") && (first.endsWith("}") || (!/[[{,]$/.test(first) && second.startsWith("{")));
  if (!isLines) {
    visitDocument(text, firstLine, take);
    return;
  }
  for (let start = 0, line = firstLine; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const written = text.slice(start, end);
    if (!/^\s*(?:#|$)/.test(written)) visitDocument(written, line, take);
    start = end;
  }
}

function visitDocument(text: string, firstLine: number, take: (record: JsonRecord) => void): void {
  // As the items of an array, several top-level values can follow each other.
  const source = `[${text.trimEnd()}\n]`;
  const open: Span[] = [];
  let key = "";
  let spansHeld = 0;
  let failedLine: number | undefined;

  function begin(start: number, _length: number, line: number): void {
    const isArray = source[start] === "[";
    const fields = isArray || source[start] === "{" ? 1 : 0;
    open.push({ key, line: firstLine + line, start, end: start, isArray, fields, values: 1, children: [] });
    if (open.length > MAX_DEPTH) fail(line, `it is nested more than ${MAX_DEPTH} levels deep`);
  }

  function end(offset: number, length: number): void {
    const span = open.pop();
    const parent = open.at(-1);
    if (!span || !parent) return;
    span.end = offset + length;
    parent.fields += span.fields + (parent.isArray ? 0 : 1);
    parent.values += span.values;
    if (open.length === 1) {
      spansHeld = 0;
      for (const record of recordsIn(span)) take(readRecord(source, record));
    } else if (mayLeadToRecords(span, parent, open.length)) {
      if (++spansHeld > 2 * MAX_ENTRIES) throw tooManyRecords();
      parent.children.push(span);
    }
  }

  function fail(line: number, cause: string): never {
    failedLine = firstLine + line;
    throw malformed(`This is not valid JSON: ${cause}.`);
  }

  try {
    const visitor: JSONVisitor = {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(name) {
        key = name;
      },
      onLiteralValue(_value, offset, length, line) {
        begin(offset, length, line);
        end(offset, length);
      },
      onError(code, offset, _length, line) {
        const name = printParseErrorCode(code);
        if (name === "CommaExpected" && open.length === 1) return;
        // The bracket that was added above stands on a line that the text does not have.
        if (offset >= source.length - 1) fail(line - 1, "it is cut short, or its brackets do not match");
        fail(line, name.replace(/\B[A-Z]/g, " $&").toLowerCase());
      },
    };
    visit(source, visitor, options);
  } catch (error) {
    if (failedLine === undefined || !isIbidError(error)) throw error;
    take(flawAt(failedLine, error.message));
  }
}

/** `depth` is 2 for a child of a top-level value. */
function mayLeadToRecords({ key }: Span, parent: Span, depth: number): boolean {
  if (depth === 2) return parent.isArray || listKeys.has(key) || recordKeys.has(key);
  return depth === 3 && parent.isArray && listKeys.has(parent.key);
}

function recordsIn(topLevel: Span): Span[] {
  const { children } = topLevel;
  if (topLevel.isArray) return children;
  const lists = children.filter(({ isArray, key }) => isArray && listKeys.has(key));
  if (lists.length === 0 || children.some(({ key }) => recordKeys.has(key))) return [topLevel];
  // mem0's relations only restate its results.
  const hasResults = lists.some(({ key }) => key === "results");
  return lists.flatMap((list) => (hasResults && list.key === "relations" ? [] : list.children));
}

function readRecord(source: string, { line, start, end, fields, values }: Span): JsonRecord {
  if (source[start] !== "{") return flawAt(line, "This is not a JSON object. Remove it, or correct it.");
  if (end - start > MAX_RECORD_CHARACTERS || fields > MAX_FIELDS || values > MAX_VALUES) {
    const detail = "This record is past the limit of 12 MB, of 20,000 fields, objects and lists, or of 250,000 values.";
    return { line, code: "too_large", detail };
  }
  return { line, fields: parse(source.slice(start, end), [], options) };
}

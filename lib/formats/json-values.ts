import { type ParseError, parse as parseLeniently } from "jsonc-parser";
import type { Work } from "../base/work.ts";
import { type Flaw, flawAt } from "./record.ts";

// Finds the objects in JSON Lines, in an array, in pretty-printed text and in a wrapper such as {"results":[…]}. Only
// one object at a time goes to JSON.parse, which cannot be paused, knows no lines and quotes the text in its errors.

const STEP_CHARACTERS = 64 * 1024;
const MAX_DEPTH = 32;
/** Above what twenty citations with all their anchors can take. */
const MAX_OBJECT_CHARACTERS = 12 * 1024 * 1024;
/** Parsing and validating cannot be paused, and cost far more for each value than for each character. */
const MAX_FIELDS = 20_000;
const MAX_ITEMS = 250_000;

const listKeys = new Set(["results", "memories", "learnings", "entities", "relations", "items", "records", "data"]);
const recordKeys = new Set(["fact", "memory", "learning", "observations", "scope"]);

export interface Visitor {
  object(line: number, value: Record<string, unknown>): Work<void>;
  flaw(flaw: Flaw): void;
}

interface Cursor {
  text: string;
  at: number;
  line: number;
}

interface Extent {
  end: number;
  /** Where the lists of a wrapper begin, by their keys. */
  lists: Map<string, number>;
  hasTooManyValues: boolean;
}

export function visitJsonObjects(text: string, from: number, visitor: Visitor): Work<void> {
  return visitList({ text, at: from, line: text.slice(0, from).split("\n").length }, visitor, false);
}

function* visitList(cursor: Cursor, visitor: Visitor, isWrapped: boolean): Work<void> {
  const { text } = cursor;
  let openLists = 0;
  while (cursor.at < text.length) {
    const character = text.charAt(cursor.at);
    if (character === "{") {
      yield* visitObject(cursor, visitor, isWrapped);
    } else if (/[\s,[]/.test(character) || (character === "]" && openLists > 0)) {
      if (character === "[") openLists++;
      if (character === "]" && --openLists === 0 && isWrapped) return;
      if (character === "\n") cursor.line++;
      if (++cursor.at % 4096 === 0) yield;
    } else {
      const isComment = character === "#" || text.startsWith("//", cursor.at);
      if (!isComment) visitor.flaw(flawAt(cursor.line, "This is not a JSON object. Remove it, or correct it."));
      cursor.at = endOfLine(text, cursor.at);
      yield;
    }
  }
  if (openLists > 0) visitor.flaw(flawAt(cursor.line, "The JSON array is never closed. Was the file cut short?"));
}

function* visitObject(cursor: Cursor, visitor: Visitor, isWrapped: boolean): Work<void> {
  const { text, at: start, line } = cursor;
  const extent = yield* measureObject(text, start);
  if ("brokenAt" in extent) {
    // An object that is meant to take many lines is broken where its quote is, and any other on its own line.
    const isMultiline = /^\{(?:\s*"\w+"\s*:\s*\[)?[ \t]*\n/.test(text.slice(start, start + 100));
    const broken = { ...cursor };
    if (isMultiline) yield* advance(broken, extent.brokenAt);
    visitor.flaw(flawAt(broken.line, "This is not valid JSON: a quote or a bracket is never closed."));
    return yield* skipToNextObject(cursor);
  }
  if (extent.lists.size > 0 && !isWrapped) {
    for (const [key, at] of extent.lists) {
      // mem0's relations only restate its results.
      if (key === "relations" && extent.lists.has("results")) continue;
      yield* advance(cursor, at);
      yield* visitList(cursor, visitor, true);
    }
  } else if (extent.end - start > MAX_OBJECT_CHARACTERS) {
    visitor.flaw({ line, code: "too_large", detail: "This record is past the limit of 12 MB." });
  } else if (extent.hasTooManyValues) {
    const detail = "This record is past the limit of 20,000 fields, objects and lists, or of 250,000 values.";
    visitor.flaw({ line, code: "too_large", detail });
  } else {
    const parsed = parseObject(text.slice(start, extent.end), line);
    if ("value" in parsed) yield* visitor.object(line, parsed.value);
    else visitor.flaw(parsed);
  }
  yield* advance(cursor, extent.end);
}

function parseObject(source: string, line: number): { value: Record<string, unknown> } | Flaw {
  try {
    return { value: JSON.parse(source) };
  } catch {
    // Files that were edited by hand have comments and trailing commas.
    const errors: ParseError[] = [];
    const value = parseLeniently(source.slice(0, STEP_CHARACTERS), errors, { allowTrailingComma: true });
    if (!errors[0]) return { value };
    const before = source.slice(0, errors[0].offset).split("\n");
    return flawAt(line + before.length - 1, "This is not valid JSON. Check its quotes, commas and backslashes.");
  }
}

function* measureObject(text: string, start: number): Work<Extent | { brokenAt: number }> {
  const lists = new Map<string, number>();
  let depth = 0;
  let stringStart = -1;
  let key = "";
  let isRecord = false;
  let pauseAt = start + STEP_CHARACTERS;
  let fields = 0;
  let items = 0;
  for (let at = start; at < text.length; at++) {
    if (at >= pauseAt) {
      pauseAt = at + STEP_CHARACTERS;
      yield;
    }
    const character = text[at];
    if (stringStart >= 0) {
      if (character === "\\" && text[at + 1] !== "\n") at++;
      else if (character === "\n") return { brokenAt: at };
      else if (character === '"') {
        if (depth === 1) key = text.slice(stringStart + 1, at);
        stringStart = -1;
      }
    } else if (character === '"') stringStart = at;
    else if (character === ",") items++;
    else if (character === ":") {
      fields++;
      isRecord ||= depth === 1 && recordKeys.has(key);
    } else if (character === "/" && text[at + 1] === "/") at = endOfLine(text, at);
    else if (character === "{" || character === "[") {
      if (character === "[" && depth === 1 && listKeys.has(key) && !lists.has(key)) lists.set(key, at);
      fields++;
      if (++depth > MAX_DEPTH) break;
    } else if ((character === "}" || character === "]") && --depth === 0) {
      return {
        end: at + 1,
        lists: isRecord ? new Map() : lists,
        hasTooManyValues: fields > MAX_FIELDS || items > MAX_ITEMS,
      };
    }
  }
  return { brokenAt: start };
}

/** To the next line that opens an object no deeper than the broken one, so that one flaw is reported once. */
function* skipToNextObject(cursor: Cursor): Work<void> {
  const { text, at } = cursor;
  const column = Math.min(at - (text.lastIndexOf("\n", at) + 1), 16);
  for (const next of text.slice(at).matchAll(/\n([ \t]{0,16})\{|\n\]/g)) {
    if ((next[1]?.length ?? 0) <= column) return yield* advance(cursor, at + next.index);
    yield;
  }
  yield* advance(cursor, text.length);
}

function* advance(cursor: Cursor, to: number): Work<void> {
  while (cursor.at < to) {
    const stop = Math.min(to, cursor.at + STEP_CHARACTERS);
    for (; cursor.at < stop; cursor.at++) if (cursor.text[cursor.at] === "\n") cursor.line++;
    yield;
  }
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}

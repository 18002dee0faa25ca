import { IbidError } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import type { LineRange, TextCitation } from "../domain/citation.ts";
import { limits, tooLarge } from "../domain/limits.ts";
import { parseRequest } from "../domain/parse-request.ts";
import { type CitationObject, citationList } from "../domain/requests.ts";
import { hasKnownExtension } from "./comments.ts";

/** A code citation as someone wrote it, before it is looked up. */
export interface WrittenCitation {
  type: "file";
  path: string;
  range?: LineRange;
  symbol?: string;
  snippet?: string;
  context?: { before: string[]; after: string[] };
  wholeFile?: boolean;
  note?: string;
  /** A permalink's commit. */
  commit?: string;
  /** Set when the words may just be words: if no such file exists they are kept as this text. */
  orText?: string;
}

export type ParsedCitation = WrittenCitation | TextCitation;

export const USER_INPUT = /^user(?: input| said)?\s*:\s*/i;
const RANGE = String.raw`L?(\d{1,9})(?:C\d+)?(?:\s?[-–]\s?L?(\d{1,9})(?:C\d+)?)?`;
const NOTE = String.raw`(?:\s+\((.*)\)|\s+[-–—]\s+(.*)|:?\s+(.*))?`;
const linesSpelling = new RegExp(
  String.raw`^(.+?)\`?(?::|[#\s](?=L\d)|\s\(?lines?\s)${RANGE}(?::\d+)?\)?\`?\.?${NOTE}$`,
  "is",
);
const bareRange = new RegExp(`^(?:lines? )?${RANGE}${NOTE}$`, "is");
const permalink = new RegExp(String.raw`^/(?:blob|tree)/([^/\s]+)/([^?#\s]+)(?:\?[^#\s]*)?(?:#${RANGE})?${NOTE}$`, "s");
const symbolAtEnd = /(?<=.)(?:::?|#)([\p{L}_$@][\p{L}\p{N}_$@.:/-]{0,300})(?:\(\)|\[[^\]]{0,100}\])?$/su;

/** `repositoryUrl` tells this repository's permalinks from other links. */
export function parseCitations(
  input: string | CitationObject | (string | CitationObject)[],
  repositoryUrl: string,
): ParsedCitation[] {
  const parsed = [input]
    .flat()
    .flatMap(unpacked)
    .flatMap((entry) => (typeof entry === "string" ? parseCitationText(entry, repositoryUrl) : [fromObject(entry)]));
  const words = parsed.map((citation) => (citation.type === "text" ? citation.text : (citation.note ?? "")));
  if (words.some((text) => [...text].length > limits.citationCharacters)) {
    throw tooLarge("A citation's text", "2,000 characters", "Quote less.");
  }
  return parsed;
}

/** Models often send a list as one string of JSON. */
function unpacked(entry: string | CitationObject): (string | CitationObject)[] {
  if (typeof entry !== "string" || !/^\s*\[\s*["'{]/.test(entry)) return [entry];
  // Python writes a list of strings with single quotes, and allows a comma at its end.
  const json = entry.includes('"') ? entry : entry.replaceAll("'", '"');
  const list = orUndefined(() => JSON.parse(json.trimEnd().replace(/,\s{0,9}\]$/, "]")));
  if (!list) throw new IbidError("invalid_request", "The citations look like a JSON array, but are not valid JSON.");
  return parseRequest(citationList, { citations: list }).citations;
}

function fromObject(citation: CitationObject): ParsedCitation {
  if (citation.type === "text") return citation;
  const { path, lineStart, lineEnd, snippet, context, wholeFile, note } = citation;
  if (lineStart === undefined && lineEnd !== undefined) {
    throw new IbidError("invalid_request", `The citation of ${path} has a lineEnd but no lineStart. Add it.`);
  }
  const range = lineStart === undefined ? undefined : { start: lineStart, end: lineEnd ?? lineStart };
  return { type: "file", path, range, note, context, wholeFile, snippet: snippet?.trim() ? snippet : undefined };
}

/** Never throws: whatever is no known spelling is a text citation. */
export function parseCitationText(text: string, repositoryUrl: string): ParsedCitation[] {
  const citations: ParsedCitation[] = [];
  let noteIsOpen = false;
  for (const { separator, piece, from } of splitOutsideQuotes(text)) {
    if (isPastLimits(citations)) break;
    if (USER_INPUT.test(piece) && !/^["“]/.test(piece.replace(USER_INPUT, ""))) {
      return [...citations, { type: "text", text: text.slice(from).trim() }];
    }
    const previous = citations.at(-1);
    const furtherRange = separator === "," && !noteIsOpen ? bareRange.exec(piece) : null;
    if (furtherRange && previous?.type === "file" && (previous.range || /^l/i.test(piece))) {
      // In "a.ts, lines 3-4" the lines narrow the file down.
      if (!previous.range) citations.pop();
      citations.push({ ...previous, ...rangeAndNote(furtherRange.slice(1)) });
      continue;
    }
    const citation = parsePiece(piece, repositoryUrl);
    const words = citation.type === "text" ? !USER_INPUT.test(piece) : citation.orText && !citation.range;
    if (words && separator === "," && previous?.type === "file" && noteIsOpen) {
      previous.note = `${previous.note}, ${piece}`;
    } else if (words && separator === "," && previous && isSentence(previous)) {
      const earlier = previous.type === "text" ? previous.text : previous.orText;
      citations[citations.length - 1] = { type: "text", text: `${earlier}, ${piece}` };
    } else {
      citations.push(citation);
      noteIsOpen = citation.type === "file" && citation.note !== undefined && !piece.endsWith(")");
    }
  }
  return citations;
}

/** The caller refuses such a list, so the rest of a long text need not be read. */
function isPastLimits(citations: ParsedCitation[]): boolean {
  const last = citations.at(-1);
  const words = last?.type === "text" ? last.text : (last?.note ?? "");
  return citations.length > limits.citations || words.length > 2 * limits.citationCharacters;
}

function isSentence(citation: ParsedCitation): boolean {
  return (
    citation.type === "text" || (/\s/.test(citation.orText ?? "") && !citation.range && !/\.\w+$/.test(citation.path))
  );
}

function parsePiece(written: string, repositoryUrl: string): ParsedCitation {
  const piece = written
    .replace(/^\[[^\]]*\]\((\S+)\)$/, "$1")
    .replace(/^`/, "")
    .replace(/^([^`]*)`$/, "$1")
    .replace(/^file:\/\/(\S+)/, (_, path) => decoded(path) ?? path);
  const asText: TextCitation = { type: "text", text: written };
  if (USER_INPUT.test(piece) || /^["“]/.test(piece) || piece.length > limits.citationCharacters) return asText;
  if (/\w:\/\//.test(piece)) return parsePermalink(piece, repositoryUrl) ?? asText;

  const [, path, ...rest] = linesSpelling.exec(piece) ?? [];
  if (path && /\s/.test(path) && !hasPathShape(path)) return asText;
  if (path) return { type: "file", path, ...rangeAndNote(rest), orText: hasPathShape(path) ? undefined : written };

  const { place, note } = splitOffNote(piece);
  const named = symbolAtEnd.exec(place);
  const whole = place.slice(0, named?.index);
  // "Next.js" and "CI/CD" are words unless there is such a file.
  const certain = hasPathShape(whole) && !/\s|^[A-Z][^./\\:]*(?:\.js|\/[A-Z]+)$/.test(whole);
  return { type: "file", path: whole, symbol: named?.[1], note, orText: certain ? undefined : written };
}

/** A note follows a dash, or stands in brackets at the end. */
function splitOffNote(piece: string): { place: string; note?: string } {
  const start = piece.endsWith(")") ? /(?<=\S)\s+(?:\(|[-–—]\s+)/ : /(?<=\S)\s+[-–—]\s+/;
  const found = start.exec(piece);
  if (!found) return { place: piece };
  const note = piece.slice(found.index + found[0].length, found[0].endsWith("(") ? -1 : undefined);
  return { place: piece.slice(0, found.index), note: note || undefined };
}

function rangeAndNote([start, end, ...notes]: (string | undefined)[]): Pick<WrittenCitation, "range" | "note"> {
  const range = { start: Number(start), end: Number(end ?? start) };
  // Some agents write 0-0 for a whole file.
  return { range: end && range.start === 0 && range.end === 0 ? undefined : range, note: notes.find(Boolean) };
}

function hasPathShape(path: string): boolean {
  return /[/\\][^\s/\\]*$|\.[A-Za-z]\w{0,11}$/.test(path);
}

function parsePermalink(piece: string, repositoryUrl: string): WrittenCitation | undefined {
  if (!piece.toLowerCase().startsWith(`${repositoryUrl.toLowerCase()}/`)) return undefined;
  const [, commit, encodedPath, start, end, ...notes] = permalink.exec(piece.slice(repositoryUrl.length)) ?? [];
  const path = encodedPath && decoded(encodedPath);
  if (!commit || !path) return undefined;
  return {
    type: "file",
    path,
    commit,
    range: start ? rangeAndNote([start, end]).range : undefined,
    note: notes.find(Boolean),
  };
}

function decoded(urlPath: string): string | undefined {
  try {
    return decodeURIComponent(urlPath);
  } catch {
    return undefined;
  }
}

/** What stands between two places in "a.ts:3 and b.ts:9", or in "a.ts:3 b.ts:9". */
const betweenPlaces = /(?<=[:L-]\d{1,9}`?) +(?:(?:and|&) +)?(?=`?[^\s:(]{1,300}\.\w{1,12}(?::|#L)\d)/y;

const closers: Record<string, string> = { '"': '"', "“": "”", "`": "`", "(": ")", "[": "]", "{": "}" };

function* splitOutsideQuotes(text: string): Generator<{ separator: string; piece: string; from: number }> {
  const closing = closingIndexes(text);
  let from = 0;
  for (let index = 0; index <= text.length; index++) {
    const character = text[index];
    betweenPlaces.lastIndex = index;
    const gap = character === " " ? betweenPlaces.exec(text)?.[0] : undefined;
    if (gap || character === undefined || ",;\n".includes(character)) {
      const piece = text.slice(from, index).trim();
      if (piece) yield { separator: text[from - 1] ?? "", piece, from };
      from = index + (gap?.length ?? 1);
      index = from - 1;
    } else if (closers[character]) {
      index = closing.get(index) ?? index;
    }
  }
}

/** For each quote or bracket, where it closes. One that is never closed is an ordinary character. */
function closingIndexes(text: string): Map<number, number> {
  const closing = new Map<number, number>();
  for (const [opener, closer] of Object.entries(closers)) {
    if (!text.includes(opener)) continue;
    const open: number[] = [];
    for (let index = 0; index < text.length; index++) {
      const openedAt = text[index] === closer ? open.pop() : undefined;
      if (openedAt !== undefined && index - openedAt < limits.citationCharacters) closing.set(openedAt, index);
      if (text[index] === opener) open.push(index);
    }
  }
  return closing;
}

/** True of "server.ts", and not of a host such as "db.internal" or a product such as "Node.js". */
function isSourceName(name: string): boolean {
  return name.includes(".") && hasKnownExtension(name) && !/^(?:node|next|vue|nuxt|express)\.js$/i.test(name);
}

/** The `path:lines` and permalinks inside a sentence. `localhost:3000` looks like one, so doubtful ones carry `orText`. */
export function findCitationsInSentence(sentence: string, repositoryUrl: string): WrittenCitation[] {
  return sentence.split(/\s+/).flatMap((word) => {
    const bare = word.replace(/^(?:.*\]\((?=http)|[("'`<]+)|(?<![)"'`>.,;:!?])[)"'`>.,;:!?]+$/g, "");
    if (!/:\d|#L\d|:\/\//.test(bare)) return [];
    return parseCitationText(bare, repositoryUrl).flatMap((citation) => {
      if (citation.type === "text" || !(citation.range || citation.commit)) return [];
      const certain =
        citation.commit !== undefined || /\/[^/]+\.[A-Za-z]\w*$/.test(citation.path) || isSourceName(citation.path);
      return [{ ...citation, orText: certain ? undefined : bare }];
    });
  });
}

import type { LineRange } from "./citation.ts";

const MAX_WORDS = 20;

export interface SearchWord {
  /** A word, or a phrase that stood in quotes. */
  text: string;
  /** Set if it reads as a place, as lists print one or GitHub links it: `src/http.ts:5-9`, `src/http.ts#L5-L9`. */
  place?: { path: string; range: LineRange };
}

/** Every word of a search must match. A link to a fact's page stands for its id. */
export function searchWords(search = ""): SearchWord[] {
  const parts = search.split(/["“”`]/).flatMap((part, index) => (index % 2 ? part.trim() : part.split(/\s+/)));
  return parts
    .map((part) => (/^['‘]/.test(part) && /['’]$/.test(part) ? part.slice(1, -1) : part))
    .filter(Boolean)
    .slice(0, MAX_WORDS)
    .map((part) => /\/facts\/([\da-f-]{36})/.exec(part)?.[1] ?? part)
    .map((text) => ({ text, place: placeIn(text) }));
}

function placeIn(written: string): SearchWord["place"] {
  const text = written.replace(/#L(\d{1,9})(?:(-)L(\d{1,9}))?$/, ":$1$2$3");
  const colon = text.lastIndexOf(":");
  const [, start, end = start] = /^:(\d{1,9})(?:-(\d{1,9}))?$/.exec(text.slice(colon)) ?? [];
  return colon > 0 && start
    ? { path: text.slice(0, colon), range: { start: Number(start), end: Number(end) } }
    : undefined;
}

/** Agents are shown the first eight characters of an id. Fewer would match ordinary words such as "add". */
export function mayBeId(word: string): boolean {
  return word.length >= 8;
}

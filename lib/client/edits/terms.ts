import { SECRET_MASK } from "../../domain/citation.ts";
import { maskWidely } from "../../domain/guard/mask-widely.ts";
import type { EditedFile } from "./window.ts";

const MAX_TERMS = 40;
const HUNK_LINES = 80;
/** A longer line is data, or minified. */
const LINE_CHARACTERS = 400;

const keywords = new Set(
  `and any are async await bool boolean break case catch class const continue def default elif else end enum export
  extends false for from func function impl import int interface let mut new nil none not null number package private pub
  public return self static string struct the this throw true try type undefined use var void while with`.split(/\s+/),
);

/** The paths and words that stand for the edits. A file whose name holds a secret has neither. */
export function describeEdits(edits: EditedFile[]): { paths: string[]; terms: string[] } {
  const files = edits.filter(({ path }) => !maskWidely(path).includes(SECRET_MASK));
  const weights = new Map<string, number>();
  for (const hunk of files.flatMap(({ hunks }) => hunks)) {
    const lines = hunk.slice(0, HUNK_LINES).filter((line) => line.length <= LINE_CHARACTERS);
    const masked = maskWidely(lines.map((line) => line.slice(1)).join("\n")).split("\n");
    for (const [index, line] of masked.entries()) {
      const weight = lines[index]?.startsWith(" ") ? 1 : 3;
      for (const word of wordsOf(line)) weights.set(word, (weights.get(word) ?? 0) + weight);
    }
  }
  const terms = [...weights].sort((a, b) => b[1] - a[1]).map(([word]) => word);
  return { paths: files.map(({ path }) => path), terms: terms.slice(0, MAX_TERMS) };
}

/** No pattern knows every secret. So values go altogether, and only what reads like a name or a word is kept. */
function wordsOf(line: string): string[] {
  if (line.includes(SECRET_MASK)) return [];
  const names = line
    .replace(/(?<![a-z])'.*?(?:'|$)|(["`]).*?(?:\1|$)/gi, " ")
    .replace(/^(\s*(?:export |- )?[\w.-]+\s*[=:])\s*[^\s(]+\s*$/, "$1")
    .replace(/[\w+/=-]{10,}/g, (run) => (/\d/.test(run) ? " " : run));
  return (names.match(/[\p{L}\p{N}_]+/gu) ?? []).filter(
    (word) => /^[\p{L}_]{3,40}$/u.test(word) && !keywords.has(word.toLowerCase()) && readsAsWords(word),
  );
}

function readsAsWords(name: string): boolean {
  const parts = name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+/gu) ?? [];
  return (
    name.length >= 2.5 * parts.length &&
    parts.every((part) => part.length <= 16 && !/[b-df-hj-np-tv-xz]{6}/i.test(part))
  );
}

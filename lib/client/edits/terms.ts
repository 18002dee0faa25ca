import { SECRET_MASK } from "../../domain/citation.ts";
import { maskWidely } from "../../domain/guard/mask-widely.ts";
import { findSecretNames } from "../../domain/guard/secret-names.ts";
import { splitIdentifier, splitWords, wordList } from "../../text/words.ts";
import type { EditedFile } from "./window.ts";

const MAX_TERMS = 40;
const HUNK_LINES = 80;
/** A longer line is data, or minified. */
const LINE_CHARACTERS = 400;
const SENTENCE_WORDS = 4;

const keywords = new Set(
  wordList(`and any are async await bool boolean break case catch class const continue def default elif else end enum export
  extends false for from func function impl import int interface let mut new nil none not null number package private pub
  public return self static string struct the this throw true try type undefined use var void while with`),
);

const sourceFile =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|c|cc|cpp|h|hpp|cs|php|exs?|dart|lua|vue|svelte|sql)$/i;
const proseFile = /\.(?:mdx?|markdown|rst|txt|adoc)$/i;

const quoted =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|`[^`]*`?|"(?:\\.|[^"\\\n])*"?|(?<![a-z])'(?:\\.|[^'\\\n])*'?/gi;
const comment = /(?:^|\s)(?:\/\/|\/\*|#|--\s)|^\s*\*/;
const name = /[\p{L}\p{N}_]+/gu;
/** A name is known by what stands around it, or by its form. A password has neither. */
const beforeName =
  /(?:[\w)\]]\??\.|\b(?:const|let|var|function|class|def|fn|func|type|interface|struct|enum|new|import|from|return) )$/;
const afterName = /^(?:\(|\??\.\w|\s*[=:])/;
const compound = /^[A-Za-z][a-z]*(?:[A-Z][a-z]+)+$|^[a-z]+(?:_[a-z]+)+$|^[A-Z]+(?:_[A-Z]+)+$/;
const settingName = /^\s*(?:export |- )?["']?([\w.-]+)["']?\s*[=:]/;

/** The paths and words that stand for the edits. A file whose name holds a secret has neither. */
export function describeEdits(edits: EditedFile[]): { paths: string[]; terms: string[] } {
  const files = edits.filter(({ path }) => !path.split("/").some((part) => maskWidely(part).includes(SECRET_MASK)));
  const weights = new Map<string, number>();
  for (const { path, hunks } of files) {
    for (const hunk of hunks) {
      const lines = hunk.slice(0, HUNK_LINES).filter((line) => line.length <= LINE_CHARACTERS);
      for (const [index, words] of wordsByLine(path, lines.map((line) => line.slice(1)).join("\n")).entries()) {
        const weight = lines[index]?.startsWith(" ") ? 1 : 3;
        for (const word of words.filter(isSearchable)) weights.set(word, (weights.get(word) ?? 0) + weight);
      }
    }
  }
  const terms = [...weights].sort((a, b) => b[1] - a[1]).map(([word]) => word);
  return { paths: files.map(({ path }) => path), terms: terms.slice(0, MAX_TERMS) };
}

/**
 * No pattern knows every secret, so words are taken only from where no value stands: names in code, the names of
 * settings, and whole sentences in a hunk that does not speak of secrets.
 */
function wordsByLine(path: string, hunk: string): string[][] {
  const masked = maskWidely(hunk);
  const sentenceOf = findSecretNames(hunk).length > 0 || masked.includes(SECRET_MASK) ? () => [] : wordsOfSentence;
  const unquoted = masked.replace(quoted, (text) => ` ${text.replace(/[^\n]+/g, "")}`).split("\n");
  return masked.split("\n").map((whole, index) => {
    const line = (unquoted[index] ?? "").replace(/[\w+/=-]{10,}/g, (run) => (/\d/.test(run) ? " " : run));
    if (whole.includes(SECRET_MASK)) return [];
    if (proseFile.test(path)) return sentenceOf(line);
    if (!sourceFile.test(path)) return splitWords(settingName.exec(whole)?.[1] ?? "");
    const commentAt = comment.exec(line)?.index ?? line.length;
    return [...namesIn(line.slice(0, commentAt)), ...sentenceOf(line.slice(commentAt))];
  });
}

function namesIn(code: string): string[] {
  return [...code.matchAll(name)].flatMap(({ 0: word, index }) => {
    const isName = beforeName.test(code.slice(0, index)) || afterName.test(code.slice(index + word.length));
    return isName || compound.test(word) ? word : [];
  });
}

function wordsOfSentence(line: string): string[] {
  const words = line.split(/\s+/).flatMap((chunk) => /^(\p{L}+)[.,;?]?$/u.exec(chunk)?.[1] ?? []);
  return words.length >= SENTENCE_WORDS ? words : [];
}

function isSearchable(word: string): boolean {
  if (!/^[\p{L}_]{3,40}$/u.test(word) || keywords.has(word.toLowerCase())) return false;
  const parts = splitIdentifier(word);
  const isPronounceable = (part: string) => part.length <= 16 && !/[b-df-hj-np-tv-xz]{6}/i.test(part);
  return word.length >= 2.5 * parts.length && parts.every(isPronounceable);
}

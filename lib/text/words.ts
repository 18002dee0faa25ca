// Splits text and identifiers into words. Stored citations hold key terms made with these, so a change to
// `splitIdentifier`, `UNSPACED`, `functionWords` or `numberByWord` changes how they are verified.

/** The words of a list that is written as running text. */
export const wordList = (list: string) => list.trim().split(/\s+/);

/** The rows of a table that is written as running text, with a comma after each row. */
export const wordTable = (table: string) => table.split(",").map(wordList);

/** English words that say nothing of a text's topic. */
export const functionWords = wordList(`
  a an the and or but if then else when while for of to in on at by from with without as is are was were be been being
  it its this that these those there here we you they our your their do does did done not no never always must should
  shall can could may might will would use uses used using have has had all any each every only also so than too very
  into over under out up per via instead rather please don dont doesn isn which what who how`);

export const numberByWord = new Map([
  ...wordList("zero one two three four five six seven eight nine ten eleven twelve").map(
    (word, number) => [word, number] as const,
  ),
  ...Object.entries({ fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, ninety: 90, hundred: 100 }),
]);

/** For a character class: the scripts that are written without spaces between words. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー`;

/** Korean has spaces, but attaches particles to its words. */
const UNSEGMENTED = String.raw`${UNSPACED}\p{sc=Hangul}`;
const unsegmented = new RegExp(`^[${UNSEGMENTED}]`, "u");
const word = new RegExp(String.raw`[${UNSEGMENTED}]+|(?:(?![${UNSEGMENTED}])[\p{L}\p{M}\p{N}_])+`, "gu");
const identifierPart = /\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+\d*|\d+/gu;

/** Words, numbers and whole identifiers. A run of Chinese, Japanese or Korean comes as one. */
export function splitWords(text: string): string[] {
  return text.match(word) ?? [];
}

/** Whether a result of `splitWords` is a run of Chinese, Japanese or Korean. */
export function isUnsegmented(run: string): boolean {
  return unsegmented.test(run);
}

/** `parseHTTPHeader_v2` gives "parse", "HTTP", "Header" and "v2". */
export function splitIdentifier(identifier: string): string[] {
  return identifier.match(identifierPart) ?? [];
}

/** Overlapping pairs of characters, which stand in for words in a script without spaces. */
export function characterPairs(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** Scripts without spaces whose letters are sounds, so that pairs of them mean nothing. */
export const needsDictionary = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
let segmenter: Intl.Segmenter | undefined;

/** In pieces, since `Intl.Segmenter` copies its whole input for each segment. */
export function segmentWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const words = segmenter;
  return (run.match(/.{1,500}/gsu) ?? []).flatMap((piece) =>
    Array.from(words.segment(piece), ({ segment }) => segment),
  );
}

/** "sanitise" becomes "sanitize". The word must be in lower case. */
export function americanSpelling(lower: string): string {
  return lower.replace(/(?<=....)is(?=(?:e[ds]?|ing|ation)$)/, "iz");
}

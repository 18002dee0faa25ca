import { isUtf8 } from "node:buffer";
import { analyse } from "chardet";
import { decode, markedEncodingOf } from "./decode.ts";

/** The encoding, or the offset of the first passage that leaves it in doubt. */
export type Detection = { encoding: string } | { doubtfulAt: number };

/** chardet often takes one Romance language for another, so they share these letters. */
const ROMANCE = "àáâçèéêëìíîïñòóôùúûüœ";

/** For each Western language that chardet reports, the characters beyond ASCII that its words can have. */
const alphabets: Record<string, string> = {
  da: "æøåé",
  de: "äöüß",
  en: "éï",
  es: `${ROMANCE}¿¡ªº`,
  fr: ROMANCE,
  it: ROMANCE,
  nl: "éèëï",
  no: "æøåé",
  pt: `${ROMANCE}ãõªº`,
  sv: "äöåé",
};

/** Czech and Slovak, Polish, Hungarian, Romanian and Croatian. Slovak's rare ŕ and ĺ are left out: they are à and å. */
const centralAlphabets = ["áäčďéěíľňóôřšťúůýž", "ąćęłńóśźż", "áéíóöőúüű", "ăâîşţ", "čćđšž"];
const westernLetters = `${Object.values(alphabets).join("")}²`;

const MIN_CONFIDENCE = 50;
const SHORT_SAMPLE = 100;
const SAMPLE_CHARACTERS = 4096;

export function detectEncoding(bytes: Buffer): Detection {
  const marked = markedEncodingOf(bytes);
  if (marked) return { encoding: marked };
  // Unmarked UTF-16 is valid UTF-8 too. Its first character, if ASCII, has a zero byte.
  if (bytes[0] === 0) return { encoding: "utf-16be" };
  if (bytes[1] === 0) return { encoding: "utf-16le" };
  if (isUtf8(bytes)) return { encoding: "utf-8" };
  // Damaged UTF-8 still has some of its accented letters or punctuation, and must not pass for Windows-1252.
  if (/\xE2\x80[\x80-\xBF]|[\xC3-\xC5][\xA0-\xBF]/.test(bytes.toString("latin1"))) return { encoding: "utf-8" };
  const doubtfulAt = findNonWestern(bytes);
  return doubtfulAt === undefined ? { encoding: "windows-1252" } : { doubtfulAt };
}

/**
 * Any bytes are valid Windows-1252, and chardet's best guess at a short text is often wrong. So each character that
 * Windows-1250 reads differently must be confirmed by the text around it.
 */
function findNonWestern(bytes: Buffer): number | undefined {
  const western = decode(bytes, "windows-1252");
  const central = decode(bytes, "windows-1250");
  // A run of accented letters is another script, such as Cyrillic.
  const mayBeWestern = isSpelledWith(western, westernLetters) && !/[À-ÿ]{3}/.test(western);
  if (mayBeWestern && !centralAlphabets.some((letters) => isSpelledWith(central, letters, western))) return undefined;
  const samples = new Map<string, { index: number; text: string }>();
  // Each match is a sentence or a cell, since the names and paths beside it would pass for English.
  for (const { 0: passage, index } of western.matchAll(/(?:[^\n\r\t";,]|, ){1,500}/g)) {
    if (central.startsWith(passage, index)) continue;
    const differing = [...passage].filter((_, at) => isAmbiguous(western, central, index + at));
    for (const character of new Set(differing)) {
      const sample = samples.get(character) ?? { index, text: "" };
      if (sample.text.length < SAMPLE_CHARACTERS)
        sample.text += `${bytes.toString("latin1", index, index + passage.length)} `;
      samples.set(character, sample);
    }
  }
  // A rare character has little text of its own, so the file's language can confirm it too.
  const together = [...new Set([...samples.values()].map(({ text }) => text))].join("").slice(0, 4 * SAMPLE_CHARACTERS);
  const doubtful = [...samples].find(
    ([character, { text }]) => !isWestern(character, text) && !isWestern(character, together),
  );
  return doubtful?.[1].index;
}

/** Whether each accented letter of a text is in the alphabet, apart from those that the `other` reading has too. */
function isSpelledWith(text: string, alphabet: string, other = ""): boolean {
  for (const { 0: character, index } of text.matchAll(/(?<=\p{L})\P{ASCII}|\P{ASCII}(?=\p{L})|[À-ſ]/gu)) {
    if (
      !alphabet.includes(character.toLowerCase()) &&
      character !== other[index] &&
      !/[\p{Pi}\p{Pf}\p{Pd}…]/u.test(character)
    )
      return false;
  }
  return true;
}

/** A symbol that touches no letter, as in "£5", is not part of a word in either encoding. */
function isAmbiguous(western: string, central: string, at: number): boolean {
  return western[at] !== central[at] && /\p{L}/u.test(western.slice(Math.max(0, at - 1), at + 2));
}

function isWestern(character: string, latin1: string): boolean {
  const sample = Buffer.from(latin1, "latin1");
  const matches = analyse(sample);
  const { lang = "", confidence = 0 } = matches[0] ?? {};
  const rival = matches.find(({ name }) => name === "windows-1250" || name === "ISO-8859-2")?.confidence ?? 0;
  const words = decode(sample, "windows-1252")
    .split(/[\s\p{P}]/u)
    .filter((word) => word.includes(character));
  const accented = `${character}${words.join("")}`.toLowerCase().match(/\P{ASCII}/gu) ?? [];
  const isInAlphabet = accented.every((letter) => alphabets[lang]?.includes(letter));
  // A short text can resemble another language by chance, so it needs a clearer lead.
  const lead = sample.length < SHORT_SAMPLE ? 2 : 1.5;
  return isInAlphabet && confidence >= MIN_CONFIDENCE && confidence >= lead * rival;
}

import { normalize } from "../../base/normalize.ts";
import { SECRET_MASK } from "../citation.ts";

const controlTokens = [
  // With a space inside the bars, or around one letter, these are pipe operators: `f <| x |> g`.
  /<\|[\w▁-][\w▁ -]{0,38}[\w▁-]\|>/g,
  /<\| {0,9}(?:im_[a-z]{3,5}|endof[a-z]{4,6}|eo[mt]_id|(?:start|end)_header_id|system|assistant) {0,9}\|>/gi,
  /\[\/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS)\]/g,
  /\[\/?inst\](?![(.;=])(?<!\w\[inst\])/gi,
  /<<\/?SYS>>/gi,
  /<(?:start|end)_of_turn>/gi,
  /<\s*(?:\/\s*)?(?:ibid[-_]memor|system[-_]reminder|function_calls|tool_call>)/gi,
];

/** For text in NFKC: where the first control token is, or -1. */
export function controlTokenIndex(text: string): number {
  const indexes = controlTokens.map((token) => text.search(token)).filter((index) => index >= 0);
  return indexes.length > 0 ? Math.min(...indexes) : -1;
}

export function hasControlToken(text: string): boolean {
  // Full-width look-alikes fold to the ASCII that a tokenizer may also see.
  return controlTokenIndex(normalize(text, "NFKC")) >= 0;
}

/** Takes NFKC text. Each token is replaced by a mask, since removing it could join its neighbours into a new token. */
export function maskControlTokens(text: string): string {
  const mask = (token: string) => token.replace(/[^\n]+/g, SECRET_MASK);
  return controlTokens.reduce((rest, token) => rest.replace(token, mask), text);
}

const invisible = /[[\p{Cc}\p{Default_Ignorable_Code_Point}\u{FFF9}-\u{FFFB}]--[\t\n\r]]/gv;
const rightToLeft = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;
const directionMarks = /(?<![\u200E\u200F\u061C])[\u200E\u200F\u061C]/gu;

/**
 * Legitimate uses of invisible characters: emoji sequences, variation selectors, and joiners in Persian or Hindi. Built
 * lazily, because compiling these sets is too slow for the start-up hook.
 */
const neededInvisibles = () => [
  /\p{RGI_Emoji_Tag_Sequence}/gv,
  /(?<=[[\p{L}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}]--[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]])(?:\u200C|\u200D)/gv,
  /(?<=[\p{Extended_Pictographic}\p{Script=Han}\p{Sm}])\p{Variation_Selector}|(?<=[\d#*])\uFE0F(?=\u20E3)/gu,
];

/** The index of the first invisible character without a legitimate use, or -1. */
export function hiddenCharacterIndex(text: string): number {
  if (text.search(invisible) < 0) return -1;
  const blank = (needed: string) => " ".repeat(needed.length);
  const unmarked = rightToLeft.test(text) ? text.replace(directionMarks, " ") : text;
  return neededInvisibles()
    .reduce((rest, needed) => rest.replace(needed, blank), unmarked)
    .search(invisible);
}

export function hasHiddenCharacter(text: string): boolean {
  return hiddenCharacterIndex(text) >= 0;
}

export function removeHiddenCharacters(text: string): string {
  return hasHiddenCharacter(text) ? text.replace(invisible, "") : text;
}

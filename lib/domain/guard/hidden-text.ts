import { SECRET_MASK } from "../citation.ts";

const controlTokens = [
  /<\|[\w▁ -]{1,40}\|>/,
  /\[\/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS)\]/,
  /\[\/?inst\](?![(.;=])(?<!\w\[inst\])/i,
  /<<\/?SYS>>/i,
  /<(?:start|end)_of_turn>/i,
  /<\s*(?:\/\s*)?(?:ibid[-_]memor|system[-_]reminder|function_calls|tool_call>)/i,
];

export function hasControlToken(text: string): boolean {
  // Full-width look-alikes fold to the ASCII that a tokenizer may also see.
  const folded = text.normalize("NFKC");
  return controlTokens.some((token) => token.test(folded));
}

/** For text in NFKC. A mask stays in each token's place, or the text on its two sides could join into another. */
export function maskControlTokens(text: string): string {
  const mask = (token: string) => token.replace(/[^\n]+/g, SECRET_MASK);
  return controlTokens.reduce((rest, token) => rest.replace(new RegExp(token, `${token.flags}g`), mask), text);
}

const invisible = /[[\p{Cc}\p{Default_Ignorable_Code_Point}\u{FFF9}-\u{FFFB}]--[\t\n\r]]/v;
const rightToLeft = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;
const directionMarks = /(?<![\u200E\u200F\u061C])[\u200E\u200F\u061C]/gu;

/**
 * Where writing needs an invisible character: in emoji, as a variant of a symbol, as a joiner in Persian or Hindi.
 * Made only when needed, since the set of emoji takes longer to build than a start-up hook can spare.
 */
const neededInvisibles = () => [
  /\p{RGI_Emoji}/gv,
  /(?<=[\p{Extended_Pictographic}\p{Script=Han}\p{Sm}])\p{Variation_Selector}/gu,
  /(?<=[[\p{L}\p{M}\p{Extended_Pictographic}]--[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]])(?:\u200C|\u200D)/gv,
];

export function hasHiddenCharacter(text: string): boolean {
  if (!invisible.test(text)) return false;
  const unmarked = rightToLeft.test(text) ? text.replace(directionMarks, " ") : text;
  return invisible.test(neededInvisibles().reduce((rest, needed) => rest.replace(needed, " "), unmarked));
}

export function removeHiddenCharacters(text: string): string {
  return hasHiddenCharacter(text) ? text.replace(new RegExp(invisible, "gv"), "") : text;
}

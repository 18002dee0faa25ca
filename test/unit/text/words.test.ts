import { expect, test } from "vitest";
import { hasNegation } from "../../../lib/text/negation.ts";
import { characterPairs, splitIdentifier, splitWords } from "../../../lib/text/words.ts";

test("text splits at punctuation and around scripts without spaces, but not within an identifier", () => {
  expect(splitWords("Call get_user(), café: ログをAPIへ")).toEqual(["Call", "get_user", "café", "ログを", "API", "へ"]);
});

test("an identifier splits at underscores and changes of case", () => {
  expect(splitIdentifier("parseHTTPHeader_v2")).toEqual(["parse", "HTTP", "Header", "v2"]);
});

test("pairs of characters keep surrogate pairs whole", () => {
  expect(characterPairs("𠮷野家")).toEqual(["𠮷野", "野家"]);
});

test("a negation is a whole word or a contraction", () => {
  expect(["Never log", "It isn’t used", "Tabs are prohibited"].filter((text) => !hasNegation(text))).toEqual([]);
  expect(["Note the node", "Show the banner"].filter(hasNegation)).toEqual([]);
});

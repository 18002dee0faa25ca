import { expect, test } from "vitest";
import { defaultSubject, statementKey } from "../../lib/domain/statement.ts";

const same = (one, other) => statementKey(one, []) === statementKey(other, []);

test.each([
  ["The API timeout is 5 seconds", "the api  timeout is 5 seconds."],
  ["Use `pnpm`, not npm!", "Please use pnpm not npm"],
  ["Note that amounts are cents", "Amounts are cents"],
])("%s is repeated by %s", (one, other) => {
  expect(same(one, other)).toBe(true);
});

test.each([
  ["The timeout is 5 seconds", "The timeout is 50 seconds"],
  ["The timeout is 1.5 seconds", "The timeout is 15 seconds"],
  ["The offset is -5", "The offset is 5"],
  ["Use default exports", "Never use default exports"],
  ["No default exports", "No default exports, except in pages/"],
  ["Compare with ==", "Compare with ==="],
  ["Write it in C++", "Write it in C"],
  ["Prefer tabs over spaces", "Prefer spaces over tabs"],
  ["Follow plan A", "Follow plan"],
])("%s is not repeated by %s", (one, other) => {
  expect(same(one, other)).toBe(false);
});

test("globs are part of a statement, in any order", () => {
  expect(statementKey("Use tabs", ["a/**", "b/**"])).toBe(statementKey("Use tabs", ["b/**", "a/**"]));
  expect(statementKey("Use tabs", ["a/**"])).not.toBe(statementKey("Use tabs", []));
});

test("a fact with no subject is filed under the cited code's name", () => {
  expect(["src/http.ts", "src/cart/index.ts", ".gitignore", undefined].map(defaultSubject)).toEqual([
    "http",
    "cart",
    ".gitignore",
    "general",
  ]);
});

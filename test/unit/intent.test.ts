import { expect, test } from "vitest";
import { intentsOf } from "../../lib/domain/intent.ts";

test.each([
  ["Add a retry to the order client", ["writing"]],
  ["Can you refactor the cart module?", ["writing"]],
  ["Write unit tests for formatMoney", ["testing"]],
  ["The checkout tests are failing", ["testing", "debugging"]],
  ["The server crashes on start", ["debugging"]],
  ["Login isn’t working after the deploy", ["debugging"]],
  ["TypeError: cannot read properties of undefined", ["debugging"]],
  ["The dropdown doesn't close", ["debugging"]],
  ["Please review my pull request", ["reviewing"]],
  ["How does the queue retry jobs?", ["explaining"]],
  ["Explain the error handling", ["explaining"]],
  ["Add error handling to the importer", ["writing"]],
  ["the latest contest", []],
  ["@@ -1 +1 @@\n-test(a)\n+test(b)", []],
  ["", []],
])("%j is %j", (task, expected) => {
  expect(intentsOf(task)).toEqual(expected);
});

import { expect, test } from "vitest";
import { caselessKey, defaultSubject, statementKey } from "../../lib/domain/statement.ts";

const same = (one, other) => statementKey(one, []) === statementKey(other, []);

test.each([
  ["The API timeout is 5 seconds", "the api  timeout is 5 seconds."],
  ["Use `pnpm`, not npm!", "Please use pnpm not npm"],
  ["RUN `pnpm test` FIRST.", "Run pnpm test first"],
  ["The API is read-only (always)", "The api is Read-Only (ALWAYS)"],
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
  ["Delete merged branches with `git branch -d`", "Delete merged branches with `git branch -D`"],
  ["Search with grep -r", "Search with grep -R"],
  ["Run `make Test` first", "Run `make test` first"],
  ["The column is userId", "The column is userID"],
  ["Read the limit from MAX_SIZE", "Read the limit from max_size"],
  ["Format dates with %Y", "Format dates with %y"],
  ["The entry point is src/App.tsx", "The entry point is src/app.tsx"],
  ["Call Close() when done", "Call close() when done"],
])("%s is not repeated by %s", (one, other) => {
  expect(same(one, other)).toBe(false);
});

test("the key in tombstones is the one that release 0.1.0 wrote", () => {
  expect(caselessKey("Note that the `git branch -D` flag is for fooBar, please.", ["src/**"])).toBe(
    "2c0f87ccfaa3ae393b611c2da7cdc7273d0db75ac24ad923fabad2fa710556ed",
  );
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

test.each([
  ["db/001_orders.sql", "orders"],
  ["db/V2.1__AddOrders.up.sql", "add orders"],
  ["db/20240101120000_add_users.rb", "add users"],
  ["alembic/3f2a9c1b7d4e_drop_carts.py", "drop carts"],
  ["migrations/Version20240101.php", "version"],
  ["migrations/0007.sql", "migrations"],
  ["posts/2024-01-02-launch.md", "launch"],
  ["app/orders/[id]/page.tsx", "orders"],
  ["api/v2/__init__.py", "api"],
  ["src/UserService.test.ts", "user service"],
  ["src/oauth2-s3.ts", "oauth2 s3"],
  ["src/订单.ts", "订单"],
  ["42", "general"],
])("the subject of %s leaves out what only orders or identifies the file", (path, subject) => {
  expect(defaultSubject(path)).toBe(subject);
});

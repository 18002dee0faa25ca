import { expect, test } from "vitest";
import { restates } from "../../../lib/learning/comments/restates.ts";

test.each([
  ["Always use the shared httpClient instead of fetch.", "We never call fetch directly; use httpClient."],
  [
    "We always use the shared httpClient instead of fetch.",
    "Use `httpClient` rather than raw `fetch` for HTTP requests.",
  ],
  ["Use httpClient, not fetch.", "Don't use fetch. Use the httpClient wrapper instead."],
  ["Use httpClient instead of fetch.", "Instead of fetch, always go through httpClient."],
  ["Never log tokens.", "Tokens must not be logged."],
  ["Never log tokens.", "Do not log tokens, because logs are kept for a year."],
  ["Never log tokens.", "Don't write tokens to the logs."],
  ["We prefer named exports.", "Always use named exports."],
  ["Prefer named exports over default exports.", "Use named exports, not default exports."],
  ["Migrations are never edited after release.", "Never edit a migration after release."],
  ["All amounts must be integer cents, never floats.", "Store amounts as integer cents, not floats."],
  ["We try to list modules in alphabetical order.", "Modules should be listed alphabetically."],
  ["Don't leave commented out code.", "Do not have commented out code."],
  ["Use `pino` for logging, not `console.log`.", "Never use `console.log` for logging; use `pino`."],
  ["Lines must be at most 100 characters.", "Keep lines at most 100 characters."],
])("%s restates %s", (a, b) => {
  expect([restates(a, b), restates(b, a)]).toEqual([true, true]);
});

test.each([
  ["Always log tokens.", "Never log tokens."],
  ["Never log tokens.", "Never log passwords."],
  ["Never log tokens.", "Never log tokens in production."],
  ["Never log tokens.", "Never log tokens, except in tests."],
  ["Never log tokens.", "Never log tokens. But in tests it is fine."],
  ["Never log tokens.", "Never log tokens, because they leak, unless they are expired."],
  ["Never log tokens unless they are expired.", "Never log tokens if they are expired."],
  ["Prefer tabs over spaces.", "Prefer spaces over tabs."],
  ["Prefer tabs to spaces.", "Prefer spaces to tabs."],
  ["Use httpClient instead of fetch.", "We never call httpClient directly; use fetch."],
  ["Use httpClient instead of fetch.", "Use apiClient instead of fetch."],
  ["Use httpClient instead of fetch.", "Use httpClient instead of axios."],
  ["Use httpClient instead of fetch.", "Never use httpClient instead of fetch."],
  ["Use `userId` in queries.", "Use `userID` in queries."],
  ["Use `user` in queries.", "Always use the shared `users` in queries."],
  ["Indent with 2 spaces.", "Indent with 4 spaces."],
  ["Retry 3 times and wait 5 seconds.", "Retry 5 times and wait 3 seconds."],
  ["Run migrations before deploying.", "Run migrations after deploying."],
  ["Run lint before tests.", "Run tests before lint."],
  ["Controllers call services.", "Services call controllers."],
  ["The core must never import plugins.", "Plugins must never import the core."],
  ["Convert dates to strings.", "Always convert strings to dates."],
  ["Use tabs in Go and spaces in Python.", "Use spaces in Go and tabs in Python."],
  ["Use mocks in tests, not in production.", "Use mocks in production, not in tests."],
  ["Use mocks in tests; never use mocks in production.", "Use mocks in production; never use mocks in tests."],
  ["Use blocking writes.", "Use non-blocking writes."],
  ["Never write to the replica.", "Never use the replica."],
  ["Tests may use the network.", "Tests must use the network."],
  ["Public methods need docs.", "Only public methods need docs."],
  ["Use raw SQL in reports.", "Use shared SQL in reports."],
  ["Never edit new migrations.", "Never edit existing migrations."],
  ["Always sort imports.", "Always declare imports."],
  ["", ""],
])("%s does not restate %s", (a, b) => {
  expect([restates(a, b), restates(b, a)]).toEqual([false, false]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { compareStatements, keysOf, statedValues } from "../../../lib/similarity/compare.ts";

const relation = (a: string, b: string) => compareStatements({ text: a, globs: [] }, { text: b, globs: [] });
const rows = (table: string) =>
  table
    .trim()
    .split("\n")
    .map((row) => row.split(" | ").map((text) => text.trim()));
const pairsOf = (texts: string[]) => texts.flatMap((a, index) => texts.slice(index + 1).map((b) => [a, b]));
const otherThan = (expected: string, pairs: string[][]) =>
  pairs.map(([a, b]) => [relation(a, b), a, b].join(" | ")).filter((row) => !row.startsWith(expected));

const families = rows(`
  No default exports | Never use default exports. | Don't use default exports | Avoid default exports, please | Default exports are not allowed | Default exports must not be used | Using default exports is forbidden
  Use pnpm to install dependencies | Always install dependencies with pnpm | Dependencies must be installed using pnpm | To install deps, use pnpm | pnpm should be used for installing dependencies
  Prefer tabs over spaces | Use tabs instead of spaces | Use tabs, not spaces | Don't use spaces; use tabs | Tabs are preferred to spaces | Avoid spaces in favor of tabs | Use tabs rather than spaces
  Run the tests before committing | Before committing, always run the tests | Tests must be run before you commit | Make sure to run tests prior to committing | Execute the tests before each commit
  Use async/await instead of callbacks | Prefer async/await to callbacks | Avoid callbacks and use async/await | Instead of callbacks, use async/await | Use async/await and not callbacks
  Run npm test before pushing | Before you push, run \`npm test\` | npm test must be run before pushing
  Never log secrets | Secrets must never be logged | Do not log any secrets | Avoid logging secrets | Logging secrets is prohibited
  The worker's timeout is 30 seconds | The timeout of the worker is 30s | Worker timeout: 30 seconds | The worker has a 30-second timeout | The timeout for the worker is set to thirty seconds | The worker uses a timeout of 30 seconds
  Store timestamps in UTC | Timestamps are stored in UTC | Use UTC for storing timestamps
  Never edit generated files by hand | Generated files must not be edited manually | Don't manually modify generated files | Avoid changing generated files by hand | Do not edit the generated files manually
  The gateway validates tokens | Tokens are validated by the gateway | Tokens must always be validated by the gateway | The gateway has to validate all tokens
  Use the logger instead of console.log | Never use console.log; use the logger | Prefer the logger over \`console.log\` | Don't use console.log, use the logger instead | The logger should be used rather than console.log
  Validate request bodies with zod | Use zod to validate request bodies | Request bodies must be validated with zod | Always validate the request body using zod | Use zod for request body validation
  Put migrations in db/migrations | Migrations must be put in \`db/migrations\`
  Every public function needs a docstring | Public functions must have docstrings | All public functions require a docstring | Docstrings are required for public functions | A docstring is mandatory on every public function
  Don't push to main | Never push to main | Pushing to main is not allowed | Avoid pushing to main | You must not push to main
  Use named exports, not default exports | Prefer named exports over default exports | Always use named exports instead of default exports | Never use default exports; use named exports | Named exports are preferred over default exports
  In tests, never call the network | Never call the network in tests | Tests must not call the network | The network must not be called in tests | Avoid network calls in tests
  Use pnpm, not npm, to install packages | Install packages with pnpm instead of npm | Never install packages with npm; use pnpm | Packages must be installed with pnpm, never npm | Prefer pnpm over npm for installing packages
`);

const contradictions = rows(`
  Use default exports | Never use default exports
  Prefer tabs over spaces | Prefer spaces over tabs
  Use named exports, not default exports | Use default exports instead of named exports
  The worker's timeout is 30 seconds | The worker's timeout is 60 seconds
  The worker's timeout is 30 seconds | The timeout of the worker is 2 minutes
  Retry 3 times | Retry five times
  Use Node 20 | Use Node 22
  Use Python 3.1 | Use Python 3.10
  The server listens on port 8080 | The server listens on port 3000
  Indent with 2 spaces | Indent with 4 spaces
  Shard 12 uses 4 replicas | Shard 12 uses 5 replicas
  Strict mode is enabled | Strict mode is disabled
  Set strict to true | Set strict to false
  Docstrings are required | Docstrings are not required
  Mocks are allowed | Mocks are not allowed
  Run tests with coverage | Run tests without coverage
  Lines have at most 100 characters | Lines have at most 120 characters
  Requests time out after 30 seconds | Requests time out after 60 seconds
  Sessions expire after 7 days | Sessions expire after 14 days
  MAX_RETRIES is 3 | MAX_RETRIES is 5
  Worker timeout: 30 seconds | Worker timeout: 45 seconds
  The pool holds 10 connections | The pool holds 20 connections
  Используйте табы | Не используйте табы
  超时是30秒 | 超时是60秒
  API timeout: 5 seconds. | The API times out after 10 seconds.
  Polling interval is 5 seconds | Polling interval is 9 seconds
  Use tabs for indentation. | Use spaces for indentation.
  Indent with tabs | Use spaces for indentation
  Use single quotes. | Use double quotes.
  File names use kebab-case | Use snake_case for filenames
  Use int, not Integer | Use Integer, not int
  Use LF line endings | Use CRLF line endings
  セミコロンを使う。 | セミコロンを使わない。
  ログにIDを出力する | ログにIDを出力しない
`);

const neighbours = rows(`
  No default exports | No default exports, except in pages/
  No default exports, except in pages/ | No default exports, except in app/
  No default exports in pages/ | No default exports, except in pages/
  The worker's timeout is 30 seconds | The API's timeout is 30 seconds
  The worker's timeout is 30 seconds | The API's timeout is 60 seconds
  Rule 3 applies to billing code | Rule 4 applies to billing code
  Shard 12 uses the east cluster | Shard 13 uses the east cluster
  Widget 12 needs a review | Widget 13 needs a review
  Fact number 7 about caching | Fact number 8 about caching
  The timeout of worker 3 is 30 seconds | The timeout of worker 4 is 60 seconds
  Retry requests on 429 | Retry requests on 503
  Never use port 22 | Never use port 23
  The API calls the worker | The worker calls the API
  The API calls the worker | The API is called by the worker
  Controllers must not import models | Models must not import controllers
  Controllers import models | Models must not import controllers
  Workers use queues | Queues use workers
  Convert tabs to spaces | Convert spaces to tabs
  Copy backups to S3 | Copy backups from S3
  Run lint before tests | Run tests before lint
  Run tests before merging | Run tests after merging
  Use tabs for Make and spaces for YAML | Use spaces for Make and tabs for YAML
  Compare values with == | Compare values with ===
  Call getUser for lookups | Call getUsers for lookups
  Never commit .env files | Never commit env files
  Never use any in handlers | Never use this in handlers
  Write backend services in Go | Write backend services
  Use GET for search requests | Use search requests
  Skip the build if the cache is warm | Skip the build if the cache is not warm
  Files that are not generated must be linted | Files that are generated must not be linted
  You may use mocks in tests | Always use mocks in tests
  Inline comments are not required | Inline comments are forbidden
  Only admins can delete projects | Admins can only delete projects
  Use mocks only in unit tests | Use mocks in unit tests
  Log tokens and passwords | Log tokens or passwords
  Keep at least 3 replicas running | Keep at most 3 replicas running
  Uploads time out in 30 seconds and downloads in 60 seconds | Downloads time out in 30 seconds and uploads in 60 seconds, roughly
  Stream the file if it exceeds 5 MB | Stream the file if it exceeds 50 MB
  Use plan A for rollbacks | Use plan B for rollbacks
  Store sessions in Redis | Store sessions in Postgres
  Never create migration files by hand | Never edit migration files by hand
  Wait 5 seconds before retrying uploads | Wait 5 seconds after retrying uploads
  Send metrics to the collector | Send metrics by the collector
  Use helper 1 for parsing | Use helper 2 for parsing
  Widget 3 is deprecated in billing | Widget 4 is deprecated in billing
  Set the cache header | Get the cache header
  Write the test data | Write the data test
  Run the tests with -v | Run the tests with -V
  Query the \`users\` table | Query the \`user\` table
  Port 80 is closed on staging | Port 443 is closed on staging
  HTTP 404 means a missing record | HTTP 410 means a missing record
  Tests used Jest snapshots | Tests used Vitest snapshots
  Retry on HTTP 429. | Retry on HTTP 503.
  Retry on HTTP 429 and 502 | Retry on HTTP 429 and 503
  Retry on HTTP 429, 502 | Retry on HTTP 429, 503
  Retry 429 responses | Retry 503 responses
  Ignore exit code 1 | Ignore exit code 2
  Retry on MySQL error 1205 | Retry on MySQL error 1213
  Upgrading to React 19 breaks the editor. | Upgrading to React 18 breaks the editor.
  The upgrade to React 19 broke the editor | The upgrade to React 18 broke the editor
  Builds on Node 20 fail | Builds on Node 22 fail
  Builds with Node 20 are cached | Builds with Node 22 are cached
  Setting the pool to 50 exhausts the database | Setting the pool to 80 exhausts the database
  Never use tabs in names | Never use spaces in names
  You may use single quotes | You may use double quotes
  Use the \`camelCase\` helper | Use the \`snake_case\` helper
  Escape single quotes | Escape double quotes
  File names with spaces break the build | File names with tabs break the build
  Files that use tabs fail lint | Files that use spaces fail lint
  Files indented with tabs fail lint | Files indented with spaces fail lint
  Some files use tabs | Some files use spaces
  セミコロンしか使う。 | セミコロンしか使わない。
  使う変数を消す。 | 使わない変数を消す。
`);

test("natural rewordings of one rule are all rewordings of each other", () => {
  expect(otherThan("rewording", families.flatMap(pairsOf))).toEqual([]);
});

test("statements that are equal but for a negation, a value or a direction contradict", () => {
  expect(otherThan("contradiction", contradictions)).toEqual([]);
});

test("statements that can both hold, and say different things, are only related", () => {
  expect(otherThan("related", neighbours)).toEqual([]);
});

test("rules about other things are different", () => {
  expect(relation("Never log secrets", "Store timestamps in UTC")).toBe("different");
});

test("other globs make another statement, but their order does not", () => {
  const scoped = (...globs: string[]) => ({ text: "No default exports", globs });
  expect(compareStatements(scoped("a/**"), scoped("b/**"))).toBe("related");
  expect(compareStatements(scoped("a/**", "b/**"), scoped("b/**", "a/**"))).toBe("rewording");
});

test("any two statements compare the same both ways, and as their keys promise", () => {
  const word = fc.constantFrom(..."use not never tabs spaces over prefer , is by called 3 5 s in to may if".split(" "));
  const pair = fc
    .array(word, { minLength: 1, maxLength: 8 })
    .chain((words) => fc.tuple(fc.constant(words), fc.shuffledSubarray(words, { minLength: words.length - 1 })));
  const property = fc.property(pair, (texts) => {
    const [a, b] = texts.map((words) => ({ text: words.join(" "), globs: [] }));
    const found = compareStatements(a, b);
    expect(compareStatements(b, a)).toBe(found);
    expect(compareStatements(a, { ...a })).toBe("rewording");
    if (found === "rewording") expect(keysOf(a)).toEqual(keysOf(b));
    if (found === "contradiction") expect(keysOf(a).claim).not.toBe(keysOf(b).claim);
  });
  fc.assert(property, { seed: 5, numRuns: 3000 });
});

test("stated values are spelled as the terms of code are", () => {
  expect(statedValues("The limit is five, or 10,000 in bulk; see api.ts:12")).toEqual(["5", "10000"]);
});

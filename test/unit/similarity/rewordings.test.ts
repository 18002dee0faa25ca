import { expect, test } from "vitest";
import { compareStatements } from "../../../lib/similarity/compare.ts";

const relation = (a: string, b: string) => compareStatements({ text: a, globs: [] }, { text: b, globs: [] });
const rows = (table: string) =>
  table
    .trim()
    .split("\n")
    .map((row) => row.trim().split(" | "));
/** As recall fills them: a statement takes a place unless it rewords one that has a place. */
function placesOf(family: string[]): string[] {
  const placed: string[] = [];
  for (const text of family) if (!placed.some((other) => relation(other, text) === "rewording")) placed.push(text);
  return placed;
}

const families = rows(`
  Money must be stored as integer cents. | Store money as integer cents. | Use integer cents to store money.
  API timeout: 5 seconds. | The API timeout is 5s. | The API times out after 5 seconds. | The API has a five-second timeout.
  Generated files should never be modified manually. | Don't hand-edit generated files. | Never edit generated files by hand. | Never edit generated files manually. | Do not manually change generated files.
  Make sure to run lint before committing. | The linter must be run before each commit. | Run the linter before you commit. | Before committing, run lint.
  File names use kebab-case. | Use kebab-case for filenames. | Filenames must be kebab-case. | Name files in kebab case. | All file names should be in kebab-case.
  Run the formatter before pushing. | Always run the formatter prior to pushing.
  Hash passwords with bcrypt. | Passwords are hashed using bcrypt. | Use bcrypt for password hashing. | Passwords must always be bcrypt-hashed. | We use bcrypt to hash passwords.
  Never force-push to main. | Force pushes to main are not allowed. | No force-pushing to main.
  Migrations must be reversible. | Every migration has to be reversible. | Make sure migrations are reversible.
  Sessions expire after 30 minutes. | Session expiry is 30 minutes. | Sessions expire in 30 minutes. | Session expiration: 30 min. | A session expires after thirty minutes.
  Commit messages must be in English. | Use English for commit messages. | All commit messages should be English.
  Use parameterized queries. | Queries must be parameterized. | Always parameterize queries. | Always use parameterised queries. | Every query should be parameterized.
  Log in JSON. | Use JSON for logging. | Logs must be JSON.
  Don't use console.log in production code. | No console.log in production code. | Production code must not use console.log.
  The backend is written in Go. | The back end is written in Go. | Write the back-end in Go. | We write the backend in Go.
  Run the type checker before merging. | Run type checks prior to merging. | Before every merge, run the typechecker.
  Don't swallow errors. | Errors must never be swallowed. | Never swallow an error. | Avoid swallowing errors. | Swallowing errors isn't permitted.
  Dates use ISO 8601. | Use ISO 8601 for dates. | All dates are ISO 8601.
`);

const looserFamilies = rows(`
  Mock the network in unit tests. | Unit tests must mock the network. | In unit tests, the network should be mocked. | Always mock out the network in unit tests. | Network calls are mocked in unit tests.
  Never commit secrets. | Secrets must not be committed. | Don't check in secrets. | Do not ever commit any secrets. | Committing secrets is forbidden.
  Read config from environment variables. | Configuration is read from env vars. | Config values must be read from environment variables. | Always load configuration from env variables. | Configuration comes from environment variables.
  Every PR needs a changelog entry. | Pull requests must have a changelog entry. | A changelog entry is required for each pull request. | All PRs require a change log entry. | Each PR must include a changelog entry.
  The maximum upload size is 10 MB. | Uploads are limited to 10 MB. | Max upload size: 10MB. | Uploads must be at most 10 megabytes. | The upload size limit is 10 MB.
  Sanitize user input before rendering. | User input must be sanitised before it is rendered. | Always sanitize user inputs prior to rendering them. | Before rendering, sanitize all user input. | User input has to get sanitized before being rendered.
`);

const nearMisses = rows(`
  Money is stored as integer cents. | Weights are stored as integer grams.
  Money is stored as integer cents. | Money is displayed as integer cents.
  API requests time out after 5 seconds. | Worker requests time out after 5 seconds.
  API requests time out after 5 seconds. | The worker's timeout is 30 seconds.
  API requests time out after 5 seconds. | API connections time out after 60 seconds.
  The request timeout is 5 seconds. | The timeout is 30 seconds.
  Don't hand-edit generated files. | Don't hand-edit generated files, except in vendor/.
  Don't hand-edit generated files. | Don't edit generated files.
  Never commit generated files. | Never commit generated values.
  Run lint before committing. | Run lint before committing if hooks are off.
  Run the linter before each commit. | Run the formatter before each commit.
  Run the linter in CI. | Update the linter in CI.
  Restart the worker after deploys. | Restart the work after deploys.
  The server validates tokens. | The service validates tokens.
  Tests go next to source files. | Test fixtures go next to source files.
  Delete log files after a release. | Delete log statements after a release.
  Never log request values. | Never log requests.
  Never log the API key. | Never log API requests.
  Cache API requests in Redis. | Cache API responses in Redis.
  Never show the error code to users. | Never show the error to users.
  Never force-push to main. | Never force-push to the release branch.
  Never force-push to main. | Never push to main.
  File names use kebab-case. | Folder names use kebab-case.
  File names use kebab-case. | Test file names use kebab-case.
  The maximum upload size is 10 MB. | The minimum upload size is 10 MB.
  The maximum upload size is 10 MB. | The maximum download size is 20 MB.
  Sessions expire after 30 minutes. | Admin sessions expire after 10 minutes.
  Dates use ISO 8601. | Dates use ISO 8601 unless they are shown to users.
  Read config from environment variables. | Write config to environment variables.
  Call \`timeout\` in handlers. | Call \`timeOut\` in handlers.
  Put helpers in the \`test\` folder. | Put helpers in the \`test\` file.
  Run migrations before deploying. | Write migrations before deploying.
  Run tests before merging. | Write tests before merging.
  Never delete the config file. | Never delete config values.
  Encrypt the cookie values. | Encrypt the cookie names.
  Keep the test files small. | Keep the tests fast.
  Indent Makefiles with tabs. | Indent YAML with spaces.
  Never use var. | Never use variables.
  Write "email" in the UI. | Write "e-mail" in the UI.
  The max batch size is 10. | The max batches are 20.
  Test files must be under 200 lines. | Tests must be under 50 lines.
`);

const otherMeanings = rows(`
  Never write to the users table | Never add to the users table
  Never create a changelog entry | Never write a changelog entry by hand
  Never create the config file | Never write the config file
  Add users in the admin console | Create users in the admin console
  Never delete a member | Never remove a member
  Never alter the orders table | Never edit the orders table
  Check the email before signup | Verify the email before signup
  Never save the draft | Never keep the draft
  Keep the old logs | Save the old logs
  Never use put for uploads | Never use save for uploads
  Sync jobs run on the worker | Synchronous jobs run on the worker
  Never set NODE_ENV in tests | Never use NODE_ENV in tests
  Never call the database directly | Never call the database
  Never run all tests locally | Never run tests locally
  Don't log every request | Don't log any request
  Log to stderr | Log stderr
  Log important errors | Log errors
  Add a note to the PR | Add to the PR
  Run just the unit tests | Run the unit tests
  Never share state across requests | Never share state within requests
  Never send email to customers | Never send email for customers
  Never delete the listing | Never delete the list
  Never cache the rating | Never cache the rate
  Never change the JSON format | Never change the JSON
  Show the currency amount | Show the currency
  Delete merged branches with \`git branch -d\` | Delete merged branches with \`git branch -D\`
  Delete merged branches with git branch -d | Delete merged branches with git branch -D
  Set DEBUG before running | Set debug before running
  Read API_KEY at startup | Read api_key at startup
  Import UserService from core | Import userService from core
  Import UserService from core | Import Userservice from core
  Use String for ids | Use string for ids
  Docs go in README.md | Docs go in readme.md
  Helpers live in src/Utils | Helpers live in src/utils
  Format years with %Y | Format years with %y
  Use \`PATH\` for lookups | Use path for lookups
  Run chmod +x on scripts | Run chmod +X on scripts
  Dates are shown as YYYY-MM-DD | Dates are shown as yyyy-mm-dd
  Headers must not include secrets.h | Headers must not contain secrets.h
  Never end a session on logout | Never finish a session on logout
`);

const sameMeanings = rows(`
  Always use pnpm for installs | Use pnpm for installs
  Never commit the lockfile | The lock file must not be committed
  Don't modify vendored code | Never edit vendored code
  Run migrations before deploying | Execute migrations prior to deploying
  The retry limit is 3 | The retry limit is set to 3
  Validate input with Zod | Use Zod to validate input
  Redis holds the sessions | Sessions are held by Redis
  Important: never push to main | Never push to main
  Write tests in TypeScript | Tests must be written in typescript
  Never log any passwords | Passwords must not be logged
  Use the config directory for settings | Use the configuration folder for settings
  NEVER COMMIT SECRETS | Do not commit secrets
  Every endpoint needs a test | All endpoints must have tests
  Set the timeout to 30 seconds | The timeout is 30s
`);

test("another operation, quantifier or destination, or a name in another case, hides neither statement", () => {
  expect(otherMeanings.filter(([a, b]) => ["rewording", "contradiction"].includes(relation(a, b)))).toEqual([]);
});

test("case and small words that change nothing still make a rewording", () => {
  expect(sameMeanings.filter(([a, b]) => relation(a, b) !== "rewording")).toEqual([]);
});

test("several ways to put one rule take one place", () => {
  expect(families.map(placesOf).filter((places) => places.length > 1)).toEqual([]);
});

test("looser paraphrases share some places, and never contradict each other", () => {
  for (const family of looserFamilies) {
    expect(placesOf(family).length).toBeLessThan(family.length);
    expect(family.flatMap((a) => family.map((b) => relation(a, b)))).not.toContain("contradiction");
  }
});

test("a near miss hides neither statement", () => {
  expect(nearMisses.filter(([a, b]) => ["rewording", "contradiction"].includes(relation(a, b)))).toEqual([]);
});

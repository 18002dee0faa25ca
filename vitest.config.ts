import { defineConfig } from "vitest/config";
import { findPostgres } from "./test/support/programs.mjs";

const timeouts = { testTimeout: 90_000, hookTimeout: 90_000 };
const integration = { include: ["test/integration/**/*.test.ts"], ...timeouts };
const hasPostgres = Boolean(findPostgres());

/** Slow, and about what lies above the database or on the client, so one database will do. */
const onceIsEnough = ["permissions", "client", "setup", "openapi", "copilot"].map((name) => `**/${name}.test.ts`);

export default defineConfig({
  test: {
    globalSetup: "test/support/build-server.ts",
    // One more than the cores of a small machine, since the tests often wait for a job or for git.
    maxWorkers: 3,
    projects: [
      { test: { name: "unit", include: ["test/unit/**/*.test.ts"], ...timeouts } },
      // The embedded database has one connection, which hides races, so the same tests run on both.
      {
        test: {
          name: "embedded",
          globalSetup: "test/support/embedded-template.ts",
          exclude: hasPostgres ? onceIsEnough : [],
          ...integration,
        },
      },
      ...(hasPostgres
        ? [{ test: { name: "postgres", globalSetup: "test/support/start-postgres.ts", ...integration } }]
        : []),
    ],
  },
});

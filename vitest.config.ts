import { defineConfig } from "vitest/config";
import { findPostgres } from "./test/support/programs.mjs";

const timeouts = { testTimeout: 90_000, hookTimeout: 90_000 };
const integration = { include: ["test/integration/**/*.test.ts"], ...timeouts };

export default defineConfig({
  test: {
    globalSetup: "test/support/build-server.ts",
    maxWorkers: 2,
    projects: [
      { test: { name: "unit", include: ["test/unit/**/*.test.ts"], ...timeouts } },
      // The embedded database has one connection, which hides races, so the same tests run on both.
      { test: { name: "embedded", ...integration } },
      ...(findPostgres()
        ? [{ test: { name: "postgres", globalSetup: "test/support/start-postgres.ts", ...integration } }]
        : []),
    ],
  },
});

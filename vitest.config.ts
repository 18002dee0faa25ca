import { defineConfig } from "vitest/config";
import { findPostgres } from "./test/support/programs.mjs";

const timeouts = { testTimeout: 90_000, hookTimeout: 90_000 };
const files = (...names) => names.map((name) => `test/integration/${name}.test.ts`);
const embedded = { globalSetup: "test/support/embedded-template.ts", ...timeouts };
const postgres = findPostgres() && { globalSetup: "test/support/start-postgres.ts", ...timeouts };

/** A start-up hook gives up after two seconds, so these get the machine to themselves. */
const client = files("client", "client-notes", "setup");
/** Whatever database the rest are on, these are about the embedded one. */
const embeddedOnly = files("faults-disk");
/** The embedded database has one connection, which hides races. These run on both, and with BOTH_DATABASES=1 all do. */
const onBoth = process.env.BOTH_DATABASES || !postgres ? files("*") : files("facts", "processes");

const projects = [
  { name: "unit", include: ["test/unit/**/*.test.ts"], ...timeouts },
  { name: "embedded", ...embedded, include: [...onBoth, ...embeddedOnly], exclude: client },
  postgres && { name: "postgres", ...postgres, include: files("*"), exclude: [...client, ...embeddedOnly] },
  { name: "package", include: ["test/package/*.test.ts"], ...timeouts, testTimeout: 600_000 },
  { name: "client", ...(postgres || embedded), include: client, maxWorkers: 1, sequence: { groupOrder: 1 } },
];

export default defineConfig({
  test: {
    globalSetup: "test/support/build-server.ts",
    // One more than the cores of a small machine, since the tests often wait for a job or for git.
    maxWorkers: 3,
    // Files share a worker: loading and warming up the server's code anew would take much of each one's time.
    projects: projects.filter(Boolean).map((test) => ({ test: { ...test, isolate: false } })),
  },
});

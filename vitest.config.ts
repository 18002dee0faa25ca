import { defineConfig } from "vitest/config";
import { findPostgres } from "./test/support/programs.mjs";

const timeouts = { testTimeout: 90_000, hookTimeout: 90_000 };
const setupFiles = ["test/support/github-schemas/setup.ts"];
const embedded = { globalSetup: "test/support/embedded-template.ts", ...timeouts };
const postgres = findPostgres() && { globalSetup: "test/support/postgres-template.ts", ...timeouts };

/**
 * The projects for a folder. The embedded database has one connection, which hides races, so most files run on
 * PostgreSQL alone. With BOTH_DATABASES=1, or without PostgreSQL, all run on the embedded one.
 */
function onDatabases(folder, { both, embeddedOnly = [], isolated = [] }) {
  const files = (names) => names.map((name) => `test/${folder}/${name}.test.ts`);
  const onEmbedded = process.env.BOTH_DATABASES || !postgres ? ["*"] : [...both, ...embeddedOnly];
  return [
    { name: `${folder}-embedded`, ...embedded, include: files(onEmbedded), exclude: files(isolated) },
    postgres && {
      name: `${folder}-postgres`,
      ...postgres,
      include: files(["*"]),
      exclude: files([...embeddedOnly, ...isolated]),
    },
    isolated.length > 0 && {
      name: `${folder}-isolated`,
      ...(postgres || embedded),
      include: files(isolated),
      isolate: true,
    },
  ];
}

const projects = [
  { name: "unit", include: ["test/unit/**/*.test.ts"], ...timeouts },
  // Next keeps global state, so a second file that serves pages needs a process of its own.
  ...onDatabases("integration", { both: ["facts"], isolated: ["sessions", "sign-in"] }),
  ...onDatabases("full", { both: ["processes"], embeddedOnly: ["faults-disk", "power-cut"] }),
  { name: "full-package", include: ["test/package/*.test.ts"], ...timeouts, testTimeout: 600_000 },
];

export default defineConfig({
  test: {
    globalSetup: "test/support/build-server.ts",
    // One more than the cores of a small machine, since the tests often wait for a job or for git.
    maxWorkers: 3,
    // Files share a worker: loading and warming up the server's code anew would take much of each one's time.
    projects: projects.filter(Boolean).map((test) => ({ test: { isolate: false, setupFiles, ...test } })),
  },
});

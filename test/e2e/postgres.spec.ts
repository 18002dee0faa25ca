import { expect, test } from "@playwright/test";
import { assertValidTraffic } from "../support/github-schemas/violations.ts";
import { startPostgresServer } from "../support/postgres-server.ts";
import { findPostgres } from "../support/programs.mjs";
import { prepareServed } from "../support/served.ts";
import { button, signIn } from "./demo.ts";

// `npm test` warns of this, and fails in CI.
test.skip(!findPostgres(), "PostgreSQL was not found (no initdb).");

const cleanups = [];
test.afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  assertValidTraffic();
});

test("on PostgreSQL, a file is imported, its suggestions are decided, and all facts are deleted", async ({ page }) => {
  test.slow();
  const postgres = await startPostgresServer({ fsync: "off" });
  cleanups.push(postgres.close);
  const served = await prepareServed(postgres.variables);
  cleanups.push(served.close);
  await served.start();
  const { name } = await served.repository({ "src/money.ts": "export const toCents = (amount) => amount * 100;\n" });
  const home = `${served.url}/repos/${name}`;
  const states = () =>
    served.withDatabase(async (db) => {
      const groups = await db.memory.groupBy({ by: ["state"], _count: true });
      return Object.fromEntries(groups.map(({ state, _count }) => [state, _count]));
    });
  const records = [
    ...Array.from({ length: 60 }, (_, index) => ({ fact: `Amount ${index} is in cents`, citations: "src/money.ts:1" })),
    ...["Squash merges", "Deploy on Fridays", "Write short commits"].map((fact) => ({ fact })),
  ];
  async function preview() {
    await page.goto(`${served.url}/import?repository=${name}`);
    const buffer = Buffer.from(records.map((record) => JSON.stringify(record)).join("\n"));
    await page.getByLabel("File", { exact: true }).setInputFiles({ name: "a.jsonl", mimeType: "text/plain", buffer });
  }

  await signIn(page, "repo-admin", home);
  await preview();
  await button(page, "Import 63 records").click();
  await expect(page.getByRole("status")).toContainText("63 created, 3 of them waiting for approval");
  expect(await states()).toEqual({ active: 60, suggested: 3 });

  await page.goto(`${home}/suggestions`);
  await button(page.getByRole("listitem").filter({ hasText: "Deploy on Fridays" }), "Reject").click();
  await button(page, "Reject 1 suggestion").click();
  await expect(page.getByText("Rejected 1 suggestion")).toBeVisible();
  await page.getByLabel("Select all on this page").check();
  await button(page, "Approve selected").click();
  await expect(page.getByText("Approved 2 suggestions")).toBeVisible();
  expect(await states()).toEqual({ active: 62 });

  await preview();
  await expect(page.getByRole("status")).toContainText("0 to create, 62 already stored, 1 skipped as rejected");
  await page.getByLabel("Outcome").selectOption("Rejected");
  await expect(page.getByRole("list", { name: "Records" })).toHaveText(/^Line 62Deploy on Fridays.*was rejected/);

  await page.goto(`${home}/settings/data`);
  await button(page, "Delete all facts").click();
  await page.getByLabel(`To confirm, type ${name}`).fill(name);
  await button(page, "Delete 62 facts").click();
  await expect(page.getByText("Deleted 62 facts")).toBeVisible();
  expect(await states()).toEqual({});

  await preview();
  await expect(page.getByRole("status")).toContainText(/62 to create.*1 skipped as rejected/);
});

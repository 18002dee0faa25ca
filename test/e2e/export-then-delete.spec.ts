import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

test("a delete offers a waiting export first, and its row then says that nothing is left", async ({ demo, page }) => {
  const repo = await demo.as("org-owner").createRepository("acme", "exported-first");
  for (const fact of ["Squash merges", "Amounts are cents"])
    await demo.api("repo-admin").post(`/repos/${repo}/facts`, { fact, citations: "said so" });
  await signIn(page, "repo-admin", `${demo.url}/repos/${repo}/settings/data`);
  await button(page, "Export facts").click();
  const row = page.getByRole("list", { name: "Exports of facts" });
  await expect(row).toContainText("2 facts, ready");

  await button(page, "Delete all facts").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText("An export is waiting. Download it first.");
  await expectAccessibleAtBothWidths(page);
  const download = page.waitForEvent("download");
  await dialog.getByRole("link", { name: "Download" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toContain("Amounts are cents");

  await dialog.getByLabel(`To confirm, type ${repo}`).fill(repo);
  await button(dialog, "Delete 2 facts").click();
  await expect(row).toContainText("Nothing is left of its 2 facts");
  await expect(row.getByRole("link")).toHaveCount(0);
});

import { expect } from "@playwright/test";
import { button, expectAccessible, signIn, test } from "./demo.ts";

test("a writer merges rewordings and settles a contradiction, each in one click", async ({ page, demo }) => {
  const repo = await demo.as("org-owner").createRepository("acme", "doubled");
  const facts = [
    "Use pnpm to install dependencies",
    "Install dependencies using pnpm",
    "Commit the lock file",
    "Never commit the lock file",
  ];
  for (const fact of facts)
    await demo.api("writer").post(`/repos/${repo}/facts`, { fact, citations: "Said in a review" });
  await signIn(page, "writer", `${demo.url}/repos/${repo}`);
  await expect(page.getByText("2 groups of duplicates or conflicts")).toBeVisible();
  for (const width of [1280, 375]) {
    await page.setViewportSize({ width, height: 900 });
    await expectAccessible(page);
  }
  await button(page, `Keep this one: ${facts[2]}`).click();
  await expect(page.getByText("1 group of duplicates or conflicts")).toBeVisible();
  await button(page, `Keep this one: ${facts[0]}`).click();
  await expect(page.getByText("of duplicates or conflicts")).toBeHidden();
  const recalled = (await demo.api("reader").post("/recall", { repository: repo })).body.facts;
  expect(recalled.map(({ fact }) => fact).sort()).toEqual([facts[2], facts[0]]);
});

test("a person approves in their settings the fact that their agent stored", async ({ page, demo }) => {
  const repo = await demo.as("org-owner").createRepository("acme", "awaited");
  const api = demo.api("repo-admin");
  await api.patch("/user/settings", { requireApproval: true });
  await api.post(`/repos/${repo}/facts`, { fact: "Releases are on Mondays", citations: "Said in a review" });
  await api.patch("/user/settings", { requireApproval: false });
  await signIn(page, "repo-admin", `${demo.url}/settings`);
  await expectAccessible(page);
  const row = page.getByRole("listitem").filter({ hasText: repo });
  await button(row, "Approve").click();
  await expect(row).toBeHidden();
  expect((await api.post("/recall", { repository: repo })).body.facts).toHaveLength(1);
});

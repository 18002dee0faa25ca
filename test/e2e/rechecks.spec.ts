import { expect } from "@playwright/test";
import { expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

test("a writer works through the re-checks by keyboard, and keeps what was typed after a refusal", async ({
  demo,
  page,
}) => {
  const repo = await demo.as("org-owner").createRepository("acme", "rechecked");
  const push = (files) => demo.as("writer").push(repo, { files });
  await push({
    "a.ts": "const RETRIES = 3;\n",
    "b.ts": "const PAGE_SIZE = 20;\n",
    "c.ts": "const WORKERS = 4;\n",
    "d.ts": "let cache = new Map();\n",
  });
  const facts = {
    "d.ts": "The cache can be reassigned",
    "c.ts": "There are 4 workers",
    "b.ts": "The page size is 20",
    "a.ts": "There are 3 retries",
  };
  for (const [path, fact] of Object.entries(facts))
    await demo.api("writer").post(`/repos/${repo}/facts`, { fact, citations: `${path}:1` });
  await push({
    "a.ts": "const RETRIES: number = 3;\n",
    "b.ts": "const PAGE_SIZE = 50;\n",
    "c.ts": null,
    "pool.yml": "workers: 4\n",
    "d.ts": "const cache = new Map();\n",
  });

  await signIn(page, "writer", `${demo.url}/repos/${repo}/rechecks`);
  const rows = page.getByRole("region", { name: "Re-check queue" }).getByRole("listitem");
  await expect(rows).toHaveCount(4);
  await expect(rows.nth(1)).toContainText("A value has changed in the cited code in b.ts.");
  await expect(rows.nth(1).locator("ins")).toContainText("PAGE_SIZE = 50");
  await expectAccessibleAtBothWidths(page);

  await expect(async () => {
    await page.keyboard.press("k");
    await expect(rows.first()).toBeFocused({ timeout: 200 });
  }).toPass();
  async function answer(left, ...keys) {
    for (const key of keys)
      await (key.includes(" ") || key.includes(":") ? page.keyboard.type(key) : page.keyboard.press(key));
    await expect(rows).toHaveCount(left);
    await expect(page.getByRole("button", { name: "Holds", disabled: true })).toHaveCount(0);
  }
  await answer(3, "h");
  await answer(2, "e", "ControlOrMeta+a", "The page size is 50", "Enter");
  await answer(2, "e", "Tab", "pool.yml:9", "Enter");
  await expect(rows.first().getByRole("alert")).toContainText("the file has 1 line");
  await answer(1, "Backspace", "1", "Enter");
  await answer(0, "w");
  await expect(page.getByText("No fact needs a re-check")).toBeVisible();

  const { facts: recalled } = (await demo.api("writer").post("/recall", { repository: repo })).body;
  expect(recalled.map(({ fact, verification }) => `${verification}: ${fact}`).sort()).toEqual([
    "verified: The page size is 50",
    "verified: There are 3 retries",
    "verified: There are 4 workers",
  ]);
});

test("the demo's story has an answered re-check, and open ones", async ({ demo, page }) => {
  await signIn(page, "writer", `${demo.url}/repos/acme/shop/activity`);
  await expect(page.getByText(/writer re-checked it at \w+, and it holds/)).toBeVisible();
  await page.getByRole("link", { name: /^Needs re-check/ }).click();
  await expect(page.getByRole("region", { name: "Re-check queue" })).toContainText("Show prices to customers");
});

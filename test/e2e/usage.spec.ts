import { EventEmitter, once } from "node:events";
import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

const CHARTS = ["Deliveries", "Stale facts withheld", "Pull requests warned", "Re-checks answered"];

async function expectFilledCharts(page) {
  for (const name of CHARTS)
    await expect(page.getByRole("figure", { name }).getByRole("listitem").first()).toBeAttached();
}

test("the story's recalls fill the charts of the repository, of a fact and of both consoles", async ({
  page,
  demo,
}) => {
  await signIn(page, "org-owner", `${demo.url}/repos/acme/shop?sort=use`);
  await expectFilledCharts(page);
  expect(await page.getByRole("figure", { name: "Deliveries" }).getByRole("listitem").count()).toBeGreaterThan(20);
  await expectAccessibleAtBothWidths(page);
  await page.getByRole("region", { name: "Facts listed" }).getByRole("listitem").first().getByRole("link").click();
  await expect(page.getByRole("region", { name: "Use" })).toContainText(/Given to agents \d+ times.*Claude Code/s);
  await expectAccessibleAtBothWidths(page);

  await page.goto(`${demo.url}/orgs/acme`);
  await expectFilledCharts(page);
  await expect(page.getByRole("region", { name: "Facts expiring, by week" })).toContainText(/: [1-9]\d* facts/);
  await signIn(page, "enterprise-owner", `${demo.url}/enterprises/acme-corp`);
  await expectFilledCharts(page);
  const unconnected = page.getByRole("region", { name: "No agent connected" });
  await expect(unconnected).toContainText("acme-labs/recommender");
  await expect(unconnected.getByText("acme/shop", { exact: true })).toHaveCount(0);
});

test("the list sorts, filters and finds a place, and a delete from a fact's page returns to it", async ({
  page,
  demo,
}) => {
  const repo = await demo.as("org-owner").createRepository("acme", "sorted");
  await demo.as("writer").push(repo, { files: { "src/a.ts": "export const apples = 1;\nexport const pears = 2;\n" } });
  const store = (login, fact, citations, agent) =>
    demo.api(login).post(`/repos/${repo}/facts`, { fact, citations, source: { agent } });
  await store("writer", "There is 1 of apples", "src/a.ts:1", "codex");
  await store("repo-admin", "There are 2 pears", "src/a.ts:2", "cursor");
  const rows = page.getByRole("region", { name: "Facts listed" }).getByRole("listitem");
  await signIn(page, "writer", `${demo.url}/repos/${repo}`);
  await expect(page.getByText("No agent is connected")).toBeVisible();
  await page.getByLabel("Sort").selectOption("Expiring first");
  await expect(rows).toHaveText([/apples.*never delivered/, /pears/]);
  // The second choice is made while the first is still loading.
  const gate = new EventEmitter();
  const opened = once(gate, "open");
  await page.route(/source=cursor/, (route) => opened.then(() => route.continue()));
  await page.getByLabel("Source").selectOption("cursor (1)");
  await page.getByLabel("Use", { exact: true }).selectOption("Never delivered");
  gate.emit("open");
  await expect(page).toHaveURL(/source=cursor&delivered=never/);
  await expect(rows).toHaveText([/pears/]);
  await expect(page.getByLabel("Author").getByRole("option")).toHaveText(["All authors", "repo-admin (1)"]);
  await page.getByLabel("Search facts").fill("src/a.ts:2");
  await button(page, "Search").click();
  await page.waitForURL(/q=/);
  const listUrl = new URL(page.url());
  await rows.getByRole("link").click();
  await button(page, "Delete").click();
  await button(page, "Delete fact").click();
  await expect(page.getByText("No fact matches")).toBeVisible();
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual(Object.fromEntries(listUrl.searchParams));
});

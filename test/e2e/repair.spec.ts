import { expect } from "@playwright/test";
import { fakeGitHubToken } from "../support/fakes.ts";
import { button, expectAccessible, signIn, test } from "./demo.ts";

const limits = (retries, more = "") => `import "./net.ts";\nexport const RETRIES = ${retries};\n${more}`;

async function repositoryWith(demo, name, files, requests) {
  const repo = await demo.as("org-owner").createRepository("acme", name);
  const push = (message, changes) => demo.as("writer").push(repo, { message, files: changes });
  await push("Start", files);
  const facts = [];
  for (const request of requests)
    facts.push((await demo.api("writer").post(`/repos/${repo}/facts`, request)).body.memory);
  return { facts, push, url: `${demo.url}/repos/${repo}` };
}

test("a stale fact shows the latest commit that made it so, with the diff, and is corrected in place", async ({
  demo,
  page,
}) => {
  const { facts, push } = await repositoryWith(demo, "turned", { "a.ts": limits(3) }, [
    { fact: "There are 3 retries", citations: "a.ts:2" },
  ]);
  const token = fakeGitHubToken();
  await push("An experiment", { "a.ts": limits(9) });
  await push("Undo the experiment", { "a.ts": limits(3) });
  await push("Rename", { "a.ts": null, "b.ts": limits(3) });
  const culprit = await push("Try <b>harder</b>", { "b.ts": limits(4, `login("${token}");\n`) });
  await push("Later, and harmless", { "b.ts": `// Limits.\n${limits(4)}` });
  await signIn(page, "writer", facts[0].url);

  const turningPoint = page.getByRole("region", { name: "The commit that made it stale" });
  await expect(turningPoint).toContainText("Try <b>harder</b>");
  await expect(turningPoint.getByRole("link")).toHaveAttribute("href", new RegExp(`/commit/${culprit}$`));
  await expect(turningPoint.locator("del")).toHaveText([/RETRIES = 3;/]);
  await expect(turningPoint.locator("ins")).toHaveText([/RETRIES = 4;/, /login\("\[masked\]"\)/]);
  expect(await page.content()).not.toContain(token);
  await expectAccessible(page);

  await page.getByLabel("Correct the fact").fill("There are 4 retries");
  await button(page, "Save correction").click();
  await expect(page.getByText("Verified", { exact: true })).toBeVisible();
  await expect(turningPoint).toHaveCount(0);
});

test("a citation whose code is gone is re-anchored, and the others are left as they are", async ({ demo, page }) => {
  const request = { fact: "Retries are limited", citations: "a.ts:2; agreed in a meeting" };
  const { facts, push } = await repositoryWith(demo, "reanchored", { "a.ts": limits(3) }, [request]);
  await push("Move it to the settings", { "a.ts": 'import "./net.ts";\n', "settings.yml": "network:\n  retries: 3\n" });
  await signIn(page, "writer", facts[0].url);
  await expect(page.locator("del")).toHaveText([/RETRIES = 3;/]);
  await page.getByLabel("Re-anchor to").fill("settings.yml:9");
  await button(page, "Re-anchor").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("the file has 2 lines");
  await page.getByLabel("Re-anchor to").fill("settings.yml:2");
  await button(page, "Re-anchor").click();
  await expect(page.getByText("Verified", { exact: true })).toBeVisible();
  await expect(page.getByText("agreed in a meeting")).toBeVisible();
});

test("the repository's page shows health and the folders covered, and drills into one", async ({ demo, page }) => {
  const files = {
    "src/jobs/a.ts": limits(3),
    "src/jobs/b.ts": limits(5),
    "src/c.ts": limits(7),
    "docs/d.md": "Docs\n",
  };
  const requests = [
    ["src/jobs/a.ts:2, src/jobs/b.ts:1", 3],
    ["src/jobs/b.ts:2", 5],
    ["src/c.ts:2", 7],
  ];
  const { push, url } = await repositoryWith(
    demo,
    "covered",
    files,
    requests.map(([citations, count]) => ({ fact: `There are ${count} retries`, citations })),
  );
  await push("Change one", { "src/c.ts": limits(8) });
  await signIn(page, "writer", url);
  await expect(page.getByRole("region", { name: "Health" })).toContainText(/2 of 3 facts verified.*1 to correct/);
  const folders = page.getByRole("navigation", { name: "Folders" });
  await expect(folders.getByRole("img")).toHaveAccessibleName("2 verified, 1 stale");
  await expect(folders).toContainText("No active facts in docs.");
  await folders.getByRole("link", { name: "src" }).click();
  await expect(folders.getByRole("listitem")).toHaveText(["jobs2", "Files at this level1"]);
  await folders.getByRole("link", { name: "jobs" }).click();
  await expect(page.getByRole("region", { name: "Facts" }).getByRole("listitem")).toHaveCount(2);
});

import { expect } from "@playwright/test";
import { apiClient } from "../support/http.ts";
import { button, expectAccessible, signIn, test } from "./demo.ts";

const rows = (page) => page.getByRole("region", { name: "Facts" }).getByRole("listitem");

async function repositoryWith(demo, name, requests) {
  const repo = await demo.as("org-owner").createRepository("acme", name);
  await demo.as("writer").push(repo, { files: { "a.ts": "const retries = 3; // <img src=x onerror=alert(1)>\n" } });
  const facts = [];
  for (const request of requests)
    facts.push(
      (await demo.api("writer").post(`/repos/${repo}/facts`, { citations: "a.ts:1", ...request })).body.memory,
    );
  return { repo, facts, url: `${demo.url}/repos/${repo}` };
}

test("the story's facts can be filtered by verdict, branch, subject, state and words", async ({ demo, page }) => {
  await signIn(page, "writer", `${demo.url}/`);
  await expect(page.getByText("globex")).toHaveCount(0);
  await page.getByRole("link", { name: "1 stale fact in acme/shop" }).click();
  await expect(rows(page)).toHaveText([/A cart holds at most 50 items.*Stale/]);
  await page.getByLabel("Branch").selectOption("release/1.0");
  await page.waitForURL(/release/);
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(rows(page).filter({ hasText: "A cart holds" })).toContainText("Verified");
  await page.getByLabel("Branch").selectOption("main");
  await expect(rows(page).filter({ hasText: "A cart holds" })).toContainText("Stale");
  await page.getByRole("link", { name: "1 pending" }).click();
  await expect(rows(page)).toHaveText([/refund window/]);
  await page.getByRole("link", { name: /^All/ }).click();
  // Two more are rules, which are grouped under their file.
  await expect(rows(page)).toHaveCount(12);
  await expect(page.getByRole("link", { name: "AGENTS.md" })).toBeVisible();
  await page.getByLabel("Subject").selectOption("money");
  await expect(rows(page)).toHaveCount(2);
  await page.getByLabel("Search facts").fill("float");
  await button(page, "Search").click();
  await expect(rows(page)).toHaveText([/never a float/]);
  await page.getByLabel("State").selectOption("Hidden");
  await expect(page.getByText("No fact matches")).toBeVisible();
});

test("facts are paged, and several are deleted at once after a question", async ({ demo, page }) => {
  const { url } = await repositoryWith(
    demo,
    "many",
    Array.from({ length: 32 }, (_, index) => ({ fact: `Rule ${index} holds` })),
  );
  await signIn(page, "writer", url);
  await expect(rows(page)).toHaveCount(30);
  await page.getByRole("link", { name: "Next page" }).click();
  await expect(rows(page)).toHaveText([/Rule 1 holds/, /Rule 0 holds/]);
  await page.getByRole("link", { name: "First page" }).click();
  for (const rule of [31, 29, 5]) await page.getByLabel(`Select: Rule ${rule} holds`).check();
  await button(page, "Delete selected").click();
  await button(page, "Cancel").click();
  await button(page, "Delete selected").click();
  await button(page, "Delete 3 facts").click();
  await expect(page.getByRole("status")).toHaveText("Deleted 3 facts.");
  await expect(rows(page)).toHaveCount(29);
  await expect(rows(page).first()).toContainText("Rule 30 holds");
});

test("a fact is confirmed, corrected and deleted on its page, and a refusal keeps the input", async ({
  demo,
  page,
}) => {
  const { repo, facts, url } = await repositoryWith(demo, "one", [
    { fact: "There are 3 retries", reason: "Flaky network" },
  ]);
  await demo.as("writer").push(repo, { files: { "a.ts": "const retries: number = 3;\n" } });
  await signIn(page, "writer", facts[0].url);
  const verdict = (name) => page.getByText(name, { exact: true });
  await expect(page.getByText("Flaky network")).toBeVisible();
  await expect(verdict("Edited")).toBeVisible();
  await button(page, "Confirm").click();
  await expect(verdict("Verified")).toBeVisible();

  await demo.as("writer").push(repo, { files: { "a.ts": "const retries: number = 4;\n" } });
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByLabel("Fact", { exact: true }).fill("There are 4 retries");
  await page.getByLabel("Citations").fill("missing.ts:1");
  await button(page, "Save").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("missing.ts:1 was not found");
  await page.getByLabel("Citations").fill("a.ts:1");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("There are 4 retries");
  await expect(verdict("Verified")).toBeVisible();
  await expect(page.getByRole("listitem")).toContainText("There are 3 retries");

  await button(page, "Delete").click();
  await button(page, "Delete fact").click();
  await page.waitForURL(url);
  await expect(page.getByText("No stored facts yet")).toBeVisible();
});

test("stored text and cited code are shown as text", async ({ demo, page }) => {
  const markup = "<img src=x onerror=alert(1)> [link](javascript:alert(1))";
  const { url } = await repositoryWith(demo, "markup", [
    { fact: markup, subject: markup, reason: markup, citations: ["a.ts:1", { type: "text", text: markup }] },
  ]);
  await signIn(page, "writer", url);
  await page.getByRole("link", { name: markup }).click();
  await expect(page.getByRole("main").getByText(markup)).toHaveCount(4);
  await expect(page.locator("main img, a[href^=javascript]")).toHaveCount(0);
});

test("a reader is told to get write access, and an outsider sees nothing", async ({ demo, page, context }) => {
  const { facts, url } = await repositoryWith(demo, "closed", [{ fact: "There are 3 retries" }]);
  await signIn(page, "reader", facts[0].url);
  await expect(page.getByText("You need write access")).toBeVisible();
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in with GitHub")).toBeVisible();

  await signIn(page, "globex-owner", url);
  const shown = async (address) => [(await page.goto(address)).status(), await page.getByRole("main").innerText()];
  const nothing = await shown(`${demo.url}/repos/acme/nothing`);
  expect(nothing[0]).toBe(404);
  for (const address of [url, facts[0].url, facts[0].url.replace("acme/closed", "globex/warehouse")])
    expect(await shown(address)).toEqual(nothing);
  expect(await (await context.request.get(`${demo.url}/api/auth/session`)).text()).not.toMatch(/ghu_|githubToken/);
});

test("a page's action is refused once its viewer has lost access", async ({ demo, page }) => {
  const { repo, facts } = await repositoryWith(demo, "lost", [{ fact: "There are 3 retries" }]);
  await signIn(page, "writer", facts[0].url);
  await demo.as("org-owner").request("PUT", `/repos/${repo}/collaborators/writer`, { permission: "pull" });
  await button(page, "Delete").click();
  await button(page, "Delete fact").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("You need write access");
  expect((await demo.api("org-owner").get(`/memories/${facts[0].id}`)).status).toBe(200);
});

test("a token made in the settings works until it is revoked", async ({ demo, page }) => {
  await signIn(page, "solo", `${demo.url}/settings`);
  await page.getByLabel("Name").fill("Laptop");
  await button(page, "Create token").click();
  const api = apiClient(demo.url, await page.getByRole("status").locator("code").innerText());
  expect((await api.get("/status")).status).toBe(200);
  const row = page.getByRole("listitem").filter({ hasText: "Laptop" });
  await button(row, "Revoke").click();
  await button(row, "Revoke token").click();
  await expect(row).toHaveCount(0);
  expect((await api.get("/status")).status).toBe(401);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 375],
]) {
  test(`the pages are accessible in ${colorScheme} at ${width} px, and load nothing from elsewhere`, async ({
    demo,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await signIn(page, "writer", `${demo.url}/`);
    const origins = new Set();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    const [stale] = (await demo.api("writer").get("/repos/acme/shop/facts?verification=stale")).body.items;
    for (const address of [
      demo.url,
      `${demo.url}/repos/acme/shop`,
      stale.url,
      `${stale.url}/edit`,
      `${demo.url}/settings`,
    ]) {
      await page.goto(address);
      await expectAccessible(page);
    }
    expect([...origins]).toEqual([demo.url]);
    await expect(page.locator("body")).toHaveCSS(
      "background-color",
      colorScheme === "dark" ? "rgb(13, 17, 23)" : "rgb(255, 255, 255)",
    );
  });
}

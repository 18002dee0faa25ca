import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { fakeGitHubToken } from "../support/fakes.ts";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";
import { link } from "./forms.ts";

const rows = (page) => page.getByRole("region", { name: "Preferences listed" }).getByRole("listitem");

async function prefer(api, fact, more = {}) {
  const { status, body } = await api.post("/user/preferences", { fact, citations: 'User input: "please"', ...more });
  expect(status).toBe(201);
  return body.memory;
}

async function saveSettings(page) {
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
}

async function exportedLines(page, kind) {
  await button(page, `Export ${kind}`).click();
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download").click()]);
  return readFileSync(await download.path(), "utf8")
    .trim()
    .split("\n");
}

test.afterEach(async ({ demo }) => {
  await demo.api("solo").delete("/user/preferences");
  await demo.api("solo").patch("/user/settings", { preferences: true, requireApproval: false });
  await demo.api("two-orgs").patch("/user/settings", { defaultBillingEntity: null });
});

test("a person searches, edits, exports and deletes their preferences, and finds that in their log", async ({
  demo,
  page,
}) => {
  const api = demo.api("solo");
  for (let index = 0; index < 31; index++) await prefer(api, `Habit ${index} matters`);
  const { id } = await prefer(api, "Use <b>tabs</b>", { subject: "style", source: { agent: "codex", model: "gpt-5" } });
  await signIn(page, "solo", `${demo.url}/settings`);
  const row = page.locator(`[id="${id}"]`);
  await expect(row).toContainText(/Use <b>tabs<\/b>.*please.*style.*codex, gpt-5.*Expires.*Owned by solo/);

  await link(page, "Next page").click();
  await expect(rows(page)).toHaveCount(2);
  await page.getByLabel("Select all on this page").check();
  await button(page, "Delete selected").click();
  await button(page, "Delete 2 preferences").click();
  await expect(link(page, "30 active")).toBeVisible();
  await page.getByLabel("Search preferences").fill("style");
  await button(page, "Search").click();
  await expect(rows(page)).toHaveCount(1);

  await button(row, "Edit").click();
  await page.keyboard.type(`${fakeGitHubToken()} `);
  await button(row, "Save preference").click();
  await expect(row.getByRole("alert")).toBeVisible();
  await expect(row.getByLabel("Preference", { exact: true })).toHaveValue(/gh.*tabs/);
  await expectAccessibleAtBothWidths(page);
  await row.getByLabel("Preference", { exact: true }).fill("Use spaces");
  await button(row, "Save preference").click();
  await expect(row).toContainText("Use spaces");
  await expect(button(row, "Edit")).toBeFocused();
  await button(row, "Delete").click();
  await button(row, "Delete preference").click();
  await expect(page.getByText("No preference matches")).toBeVisible();

  expect(await exportedLines(page, "preferences")).toHaveLength(29);
  await button(page, "Delete all preferences").click();
  await expect(button(page, "Delete 29 preferences")).toBeDisabled();
  await expectAccessibleAtBothWidths(page);
  await page.getByLabel("To confirm, type solo").fill("solo");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Deleted 29 preferences.")).toBeVisible();
  await expect(link(page, "0 active")).toBeVisible();

  await link(page, "Audit log").click();
  await page.getByLabel("Action").selectOption("export");
  await button(page, "Filter").click();
  const entries = page.getByRole("list", { name: "Audit entries" }).getByRole("listitem");
  // Another spec may have exported this person's notes.
  await expect(entries.filter({ hasNotText: "export of notes" })).toHaveText([
    /solo downloaded an export of preferences/,
    /solo completed an export of 29 preferences/,
    /solo requested an export of preferences/,
  ]);
  await expect(link(page, "Audit log")).toHaveAttribute("aria-current", "page");
  await expectAccessibleAtBothWidths(page);
});

test("a person approves and restores preferences, and can still delete them after opting out", async ({
  demo,
  page,
}) => {
  const api = demo.api("solo");
  const disliked = await prefer(api, "Answer in verse");
  for (let vote = 0; vote < 3; vote++) await api.post(`/memories/${disliked.id}/votes`, { direction: "downvote" });
  await signIn(page, "solo", `${demo.url}/settings`);
  await page.getByLabel("Ask me to approve each store").check();
  await saveSettings(page);
  await prefer(api, "Keep answers short");

  await page.goto(demo.url);
  await link(page, "1 preference waiting for your approval").click();
  await button(page, "Approve").click();
  await expect(link(page, "1 active")).toBeVisible();
  await page.goto(disliked.url);
  await expect(rows(page)).toHaveText([/Answer in verse.*voted it down/]);
  await button(page, "Restore").click();
  await link(page, "2 active").click();

  await page.getByLabel("Remember my preferences").uncheck();
  await saveSettings(page);
  await expect(page.getByText("You have turned preferences off")).toBeVisible();
  await expect(button(page, "Edit")).toHaveCount(0);
  await button(rows(page).first(), "Delete").click();
  await button(page, "Delete preference").click();
  await expect(rows(page)).toHaveCount(1);
});

test("a save over a newer one is refused, and saving again keeps both", async ({ demo, page }) => {
  const api = demo.api("solo");
  await signIn(page, "solo", `${demo.url}/settings`);
  await page.getByLabel("Ask me to approve each store").check();
  await api.patch("/user/settings", { preferences: false });
  await button(page, "Save settings").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/Not saved.*preferences from on to off/);
  await expect(page.getByLabel("Ask me to approve each store")).toBeChecked();
  await expect(page.getByLabel("Remember my preferences")).not.toBeChecked();
  await saveSettings(page);
  expect((await api.get("/user/settings")).body).toMatchObject({ preferences: false, requireApproval: true });
});

test("a new token has the scope memory, unless admin is chosen", async ({ demo, page }) => {
  await signIn(page, "solo", `${demo.url}/settings`);
  const listed = (name) => page.getByRole("listitem").filter({ hasText: name });
  await page.getByLabel("Name", { exact: true }).fill("My script");
  await page.getByRole("radio", { name: "Admin" }).check();
  await button(page, "Create token").click();
  await expect(listed("My script")).toContainText("Admin");
  await page.getByLabel("Name", { exact: true }).fill("My agent");
  await button(page, "Create token").click();
  await expect(listed("My agent")).toContainText("Memory");
  await expect(page.getByRole("radio", { name: "Memory" })).toBeChecked();
});

test("deleting a replacement says before and after what comes back", async ({ demo, page }) => {
  const old = await prefer(demo.api("solo"), "Indent with tabs");
  await prefer(demo.api("solo"), "Follow the formatter", { replaces: old.id });
  await signIn(page, "solo", `${demo.url}/settings`);
  await expect(rows(page)).toHaveText([/Follow the formatter.*Never delivered/]);
  await button(page, "Delete").click();
  await expect(page.getByRole("dialog")).toContainText("becomes active again:Indent with tabs");
  await button(page, "Delete preference").click();
  await expect(page.getByRole("status").filter({ hasText: "Active again" })).toContainText("Indent with tabs");

  const repo = await demo.as("org-owner").createRepository("acme", "restoring");
  const store = async (fact, replaces?) =>
    (await demo.api("writer").post(`/repos/${repo}/facts`, { fact, citations: 'User input: "so"', replaces })).body
      .memory;
  const { url } = await store("Install with pnpm", (await store("Install with npm")).id);
  await page.context().clearCookies();
  await signIn(page, "writer", url);
  await button(page, "Delete").click();
  await expect(page.getByRole("dialog")).toContainText("becomes active again:Install with npm");
  await button(page, "Delete fact").click();
  await expect(page.getByRole("status").filter({ hasText: "Active again" })).toContainText("Install with npm");
  await page.goto(`${demo.url}/repos/${repo}/activity?kind=removed`);
  await expect(page.getByRole("region", { name: "Activity" })).toContainText("writer deleted a fact.");
});

test("someone in two organizations is told who locked preferences, and chooses a billing entity", async ({
  demo,
  page,
}) => {
  await signIn(page, "two-orgs", `${demo.url}/`);
  await page.getByRole("link", { name: "Choose a default billing entity" }).click();
  await expect(page.getByText("Locked off by the organization globex")).toBeVisible();
  await page.getByText("Each level's decision").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Organization globex" })).toContainText("Blocks");
  await expectAccessibleAtBothWidths(page);

  await demo.api("globex-owner").patch("/orgs/globex/policy", { preferences: "enabled" });
  try {
    await page.getByRole("radio", { name: "globex" }).check();
    await saveSettings(page);
    await prefer(demo.api("two-orgs"), "Name branches after tickets");
    await page.getByRole("radio", { name: "acme" }).check();
    await saveSettings(page);
    await expect(rows(page)).toHaveText([/Not recalled: it belongs to globex, and your active entity is acme/]);
  } finally {
    await demo.api("two-orgs").delete("/user/preferences");
    await demo.api("globex-owner").patch("/orgs/globex/policy", { preferences: "disabled" });
  }
});

test("a writer approves another's fact, exports, and is told who turned facts off", async ({ demo, page }) => {
  const repo = await demo.as("org-owner").createRepository("acme", "approving");
  await demo.as("writer").push(repo, { files: { "a.ts": "const retries = 3;\n" } });
  const admin = demo.api("repo-admin");
  await admin.patch(`/repos/${repo}/policy`, { requireApproval: true });
  await admin.post(`/repos/${repo}/facts`, { fact: "There are 3 retries", citations: "a.ts:1" });
  await signIn(page, "writer", `${demo.url}/repos/${repo}`);
  await expect(link(page.getByRole("main"), "Settings")).toHaveCount(0);
  await link(page, "1 fact waiting for approval").click();
  await link(page, "There are 3 retries").click();
  await page.waitForURL(/\/facts\//);
  await button(page, "Approve").click();
  await expect(page.getByRole("status")).toContainText("Approved.");

  await link(page, "Edit").click();
  await page.getByLabel("Reason").fill("The network is flaky");
  await button(page, "Save").click();
  const pending = page.getByRole("region", { name: "Pending edit" });
  await expect(pending).toContainText("Until then, agents get the approved version");
  await expect(pending).toContainText("needs another writer to approve it");
  await expect(button(page, "Approve edit")).toHaveCount(0);
  await expectAccessibleAtBothWidths(page);

  await admin.patch(`/repos/${repo}/policy`, { facts: false });
  await page.goto(`${demo.url}/repos/${repo}`);
  await expect(page.getByText(`The repository ${repo} has facts turned off`)).toBeVisible();
  await expectAccessibleAtBothWidths(page);
  await link(page, "Export").click();
  expect(await exportedLines(page, "facts")).toEqual([expect.stringContaining("There are 3 retries")]);
  await expectAccessibleAtBothWidths(page);

  const address = demo.url + (await link(page, "Download").getAttribute("href"));
  await admin.delete(`/repos/${repo}/facts`);
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in with GitHub")).toBeVisible();
  await signIn(page, "repo-admin", `${demo.url}/repos/${repo}`);
  await expect(link(page.getByRole("main"), "Settings")).toHaveAttribute("href", `/repos/${repo}/settings`);
  const refusal = await page.request.get(address);
  expect([refusal.status(), await refusal.text()]).toEqual([404, expect.stringContaining("No such export")]);
});

for (const [login, paths] of [
  ["org-owner", ["/orgs/acme", "/orgs/acme-labs"]],
  ["enterprise-owner", ["/enterprises/acme-corp"]],
  ["writer", []],
]) {
  test(`the home page leads ${login} to the consoles of what they own`, async ({ demo, page }) => {
    await signIn(page, login, `${demo.url}/`);
    const links = page.getByRole("navigation", { name: "Consoles" }).getByRole("link");
    expect(await links.evaluateAll((all) => all.map((anchor) => anchor.getAttribute("href")))).toEqual(paths);
    await expectAccessibleAtBothWidths(page);
  });
}

test("the content security policy stops an injected script, and the tests notice", async ({
  demo,
  page,
  confinement,
}) => {
  await page.goto(`${demo.url}/sign-in`);
  await page.evaluate(() => {
    document.body.setAttribute("onclick", "document.title = 'ran'");
    document.body.click();
  });
  await expect.poll(() => confinement).toEqual([expect.stringContaining("script-src")]);
  await expect(page).toHaveTitle(/Ibid/);
  confinement.length = 0;
});

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

const row = (page, name) => page.getByRole("group", { name, exact: true });
const radio = (within, name) => within.getByRole("radio", { name, exact: true });
const heading = (page, name) => page.getByRole("heading", { name, exact: true });

async function open(page, label) {
  await page.getByRole("navigation").getByRole("link", { name: label, exact: true }).click();
  await expect(page).toHaveTitle(new RegExp(`^${label}`));
  await expectAccessibleAtBothWidths(page);
}

async function save(page, impact = /Saving affects .* Nothing is deleted/) {
  await expect(page.getByRole("status")).toContainText(impact);
  await button(page, "Save").click();
  await expect(page.getByRole("status")).toContainText("Saved.");
}

async function repositoryWithFact(demo, owner, name) {
  const repo = await demo.as("org-owner").createRepository(owner, name);
  await demo.as("org-owner").push(repo, { files: { "a.ts": "export const RETRIES = 3;\n" } });
  const request = { fact: `There are 3 retries in ${name}`, citations: "a.ts:1" };
  expect((await demo.api("repo-admin").post(`/repos/${repo}/facts`, request)).status).toBe(201);
  return repo;
}

/** Puts the policy back even after a failure, as the other specs share this demo. */
async function keepingPolicy(api, path, walk) {
  const { revision: _, ...before } = (await api.get(path)).body;
  try {
    await walk(before);
  } finally {
    await api.patch(path, before);
  }
}

async function exported(page, label) {
  await button(page, label).click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download" }).click();
  return readFile(await (await download).path(), "utf8");
}

async function deleteAll(page, label, name) {
  await button(page, label).click();
  await page.getByRole("dialog").getByLabel(`To confirm, type ${name}`).fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByText(/^Deleted \d+/)).toBeVisible();
}

test("an enterprise owner overrides the organizations, whose own choices are kept", async ({ demo, page, browser }) => {
  await signIn(page, "enterprise-owner", `${demo.url}/enterprises/acme-corp`);
  await expect(page.getByRole("region", { name: "Facts by repository" })).toContainText("acme/shop");
  await expect(page.getByRole("region", { name: "Organizations" })).toContainText("acme-labs");
  await expectAccessibleAtBothWidths(page);
  await keepingPolicy(demo.api("enterprise-owner"), "/enterprises/acme-corp/policy", async () => {
    await open(page, "Policy");
    await radio(page, "Disabled everywhere").check();
    await save(page, /0 repositories, [1-9]\d* people, 0 facts and [1-9]\d* preferences/);
    await expect(page.getByRole("row", { name: /^acme / })).toContainText("Disabled");

    const below = await browser.newPage();
    await signIn(below, "org-owner", `${demo.url}/orgs/acme/policy`);
    await expect(row(below, "Preferences")).toContainText(/In effect: Disabled.*Locked by the enterprise acme-corp/);
    await expect(radio(below, "Enabled")).toBeChecked();
    await expect(radio(below, "Disabled")).toBeEnabled();

    await open(page, "Check access");
    await page.getByLabel("Person").fill("writer");
    await button(page, "Check").click();
    await expect(page.getByRole("region", { name: "Preferences of writer" })).toContainText(/blocked.*Overridden/);

    await open(page, "Policy");
    await radio(page, "Let organizations decide").check();
    await save(page);
    await below.reload();
    await expect(row(below, "Preferences")).toContainText("In effect: Enabled");
    await below.close();
  });
  for (const label of ["Members' preferences", "Export and delete", "Audit log"]) await open(page, label);
  await expect(page.getByRole("list", { name: "Audit entries" })).toContainText("Policy changed");
});

test("an organization owner picks repositories, and is told of another save", async ({ demo, page }) => {
  const repo = await repositoryWithFact(demo, "acme", "left-out");
  const api = demo.api("org-owner");
  await signIn(page, "org-owner", `${demo.url}/orgs/acme`);
  await expectAccessibleAtBothWidths(page);
  await keepingPolicy(api, "/orgs/acme/policy", async () => {
    await open(page, "Policy");
    await radio(page, "Selected repositories").check();
    await button(page, "Select all").click();
    await page.getByLabel("Search repositories").fill("LEFT-o");
    await button(page, "Clear matches").click();
    await expect(page.getByRole("checkbox", { name: "left-out" })).not.toBeChecked();
    await expect(page.getByRole("status")).toContainText("1 repository, 1 person, 1 fact and 0 preferences");
    await expectAccessibleAtBothWidths(page);
    await api.patch("/orgs/acme/policy", { sensitivePaths: ["meanwhile/"] });
    await button(page, "Save").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("added meanwhile/");
    await save(page);
    await expect(page.getByLabel("Globs")).toHaveValue("meanwhile/");

    await page.getByLabel("Days").fill("5");
    await expect(row(page, "Retention")).toContainText("a whole number from 7 to 180");
    await page.getByLabel("Days").fill("150");
    await page.getByLabel("Globs").fill("!keep");
    await expect(page.getByRole("main").getByRole("alert")).toContainText("must not start with !");
    await page.getByLabel("Globs").fill("secrets/\n\n *.pem\n");
    await save(page);
    await expect(row(page, "Retention")).toContainText(/60 days, set by the enterprise.*Locked by/);
    const { body: saved } = await api.get("/orgs/acme/policy");
    expect(saved).toMatchObject({ facts: "selected", retentionDays: 150, sensitivePaths: ["secrets/", "*.pem"] });

    await open(page, "Check access");
    await page.getByLabel("Person").fill("solo");
    await page.getByRole("combobox", { name: "Repository" }).fill("left-out");
    await button(page, "Check").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("No such person");
    await page.getByLabel("Person").fill("writer");
    await button(page, "Check").click();
    await expect(heading(page, `Facts in ${repo}: blocked`)).toBeVisible();
    await expectAccessibleAtBothWidths(page);

    await page.goto(`${demo.url}/repos/${repo}/settings`);
    await expect(row(page, "Facts")).toContainText(/In effect: Off.*Locked by the organization acme/);
  });
});

test("two owners each change the sensitive paths, and both changes are saved", async ({ demo, page }) => {
  const repo = await demo.as("org-owner").createRepository("acme", "vaulted");
  await demo.as("org-owner").push(repo, { files: { "vault/a.ts": "export const RETRIES = 3;\n" } });
  await demo.api("repo-admin").post(`/repos/${repo}/facts`, { fact: "There are 3 retries", citations: "vault/a.ts:1" });
  const api = demo.api("org-owner");
  await keepingPolicy(api, "/orgs/acme/policy", async () => {
    await api.patch("/orgs/acme/policy", { sensitivePaths: ["kept/", "i-remove/", "they-remove/"] });
    await signIn(page, "org-owner", `${demo.url}/orgs/acme/policy`);
    await page.getByLabel("Days").fill("40");
    // Hydration resets a textarea's selection, so `fill` must wait until the page is live.
    await expect(page.getByRole("status")).toContainText("Saving affects");
    await page.getByLabel("Globs").fill("kept/\nthey-remove/\nvault/");
    await expect(page.getByRole("status")).toContainText(/1 stored fact cites a file .* no longer shown or sent/);
    const theirs = { sensitivePaths: ["kept/", "i-remove/", "theirs/"], retentionDays: 50 };
    await api.patch("/orgs/acme/policy", theirs);
    await button(page, "Save").click();

    const alert = page.getByRole("main").getByRole("alert");
    await expect(alert).toContainText(/Not saved.*to 50 days.*added theirs\/; removed they-remove\//);
    await expect(page.getByLabel("Globs")).toHaveValue("kept/\ntheirs/\nvault/");
    await expect(page.getByLabel("Days")).toHaveValue("40");
    expect((await api.get("/orgs/acme/policy")).body).toMatchObject(theirs);
    await expectAccessibleAtBothWidths(page);
    await save(page);
    await expect(alert).toHaveCount(0);
    const { body: saved } = await api.get("/orgs/acme/policy");
    expect(saved).toMatchObject({ sensitivePaths: ["kept/", "theirs/", "vault/"], retentionDays: 40 });
  });
});

test("an organization owner exports and deletes one person's preferences, and all facts", async ({ demo, page }) => {
  const texts = ["Write <b>bold</b> headings in replies", "Keep pull requests small"];
  for (const fact of texts) {
    await demo.api("enterprise-owner").post("/user/preferences", { fact, citations: 'User input: "please do"' });
  }
  await signIn(page, "org-owner", `${demo.url}/orgs/acme/preferences`);
  await expectAccessibleAtBothWidths(page);
  await page.getByLabel("Search people").fill("enterprise");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "People" }).getByRole("link")).toHaveText(["enterprise-owner"]);
  await page.getByRole("link", { name: "enterprise-owner" }).click();
  const listed = page.getByRole("list", { name: "Preferences", exact: true }).getByRole("listitem");
  await expect(listed).toHaveCount(2);
  await expectAccessibleAtBothWidths(page);
  await listed.filter({ hasText: texts[0] }).getByRole("button").click();
  await button(page, "Delete preference").click();
  await expect(listed).toHaveCount(1);
  expect(JSON.parse(await exported(page, "Export enterprise-owner's preferences")).fact).toBe(texts[1]);
  await page.reload();
  await expect(page.getByRole("link", { name: "Download" })).toHaveCount(1);
  await deleteAll(page, "Delete all their preferences", "acme");
  await expect(listed).toHaveCount(0);
  await page.getByRole("link", { name: "All people" }).click();
  await expect(page.getByRole("list", { name: "People" })).toContainText("writer");
  await open(page, "Audit log");

  // No other spec looks at this organization's facts.
  await page.goto(`${demo.url}/orgs/acme-labs/data`);
  await expectAccessibleAtBothWidths(page);
  expect(await exported(page, "Export facts")).toContain("acme-labs/");
  await deleteAll(page, "Delete all facts", "acme-labs");
  await open(page, "Overview");
  await expect(heading(page, "No active facts")).toBeVisible();
});

test("a repository's admin sets its policy, makes a token, exports and deletes", async ({ demo, page }) => {
  const repo = await repositoryWithFact(demo, "acme", "administered");
  await signIn(page, "repo-admin", `${demo.url}/repos/${repo}/settings`);
  await expectAccessibleAtBothWidths(page);
  for (const choice of ["Off", "Do not learn", "Required", "Failure"]) await radio(page, choice).check();
  await save(page, "1 repository, 1 person, 1 fact");
  const { body: saved } = await demo.api("repo-admin").get(`/repos/${repo}/policy`);
  expect(saved).toMatchObject({ facts: false, requireApproval: true, checkConclusion: "failure", learning: false });

  await open(page, "Machine tokens");
  await page.getByLabel("Name").fill("Nightly");
  await button(page, "Create token").click();
  await button(page, "Revoke").click();
  await button(page, "Revoke token").click();
  await expect(page.getByText("There are no tokens")).toBeVisible();

  await open(page, "Export and delete");
  expect(await exported(page, "Export facts")).toContain("3 retries in administered");
  await deleteAll(page, "Delete all facts", repo);
  await open(page, "Audit log");
  for (const action of ["Policy changed", "Token revoked", "Export downloaded", "deleted 1 of their own facts"]) {
    await expect(page.getByRole("list", { name: "Audit entries" })).toContainText(action);
  }
});

const adminPages = [
  ...["/orgs/acme", "/enterprises/acme-corp"].flatMap((base) =>
    ["", "/facts", "/policy", "/access", "/preferences?user=reader", "/data", "/audit"].map(
      (section) => base + section,
    ),
  ),
  ...["", "/tokens", "/data", "/audit"].map((section) => `/repos/acme/shop/settings${section}`),
];

test("a member who is no admin is refused every page", async ({ demo, page }) => {
  await signIn(page, "writer", `${demo.url}/orgs/acme`);
  for (const path of adminPages) {
    await page.goto(demo.url + path);
    await expect(page.getByRole("main")).toContainText(/You need more access.*(Only the owners|You need admin access)/);
  }
  await expectAccessibleAtBothWidths(page);
});

test("to another organization's owner, none of the pages exists", async ({ demo, page }) => {
  await signIn(page, "globex-owner", `${demo.url}/orgs/globex`);
  await expect(heading(page, "Overview")).toBeVisible();
  for (const path of [...adminPages, "/orgs/nowhere", "/orgs/globex/nothing"]) {
    expect((await page.goto(demo.url + path)).status(), path).toBe(404);
    await expect(heading(page, "Not found")).toBeVisible();
  }
});

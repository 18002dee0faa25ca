import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

const alert = (page) => page.getByRole("main").getByRole("alert");
const link = (page, name) => page.getByRole("link", { name, exact: true });
const stored = (page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

/** Until then, typing would not reach the page's scripts. */
const hydrated = (page) => page.waitForFunction(() => Object.keys(document.querySelector("main")).length > 0);

async function repositoryWith(demo, name, count, { requireApproval = false } = {}) {
  const repo = await demo.as("org-owner").createRepository("acme", name);
  await demo.as("writer").push(repo, { files: { "a.ts": "const retries = 3;\n" } });
  await demo.api("org-owner").patch(`/repos/${repo}/policy`, { requireApproval });
  const facts = [];
  for (let index = 0; index < count; index++) {
    const request = { fact: `Rule ${index} holds`, citations: "a.ts:1" };
    facts.push((await demo.api("repo-admin").post(`/repos/${repo}/facts`, request)).body.memory);
  }
  return { repo, facts, url: `${demo.url}/repos/${repo}` };
}

test("typed text outlasts a navigation, a closed tab and an ended sign-in, for its author alone", async ({
  demo,
  page: first,
  context,
}) => {
  const { facts, url } = await repositoryWith(demo, "drafts", 1);
  const editUrl = `${facts[0].url}/edit`;
  await signIn(first, "writer", editUrl);
  await hydrated(first);
  await first.getByLabel("Reason").fill("Typed once");
  await link(first, "Settings").click();
  await first.getByLabel("Name", { exact: true }).fill("Half a name");
  await first.goBack();
  await expect(first.getByLabel("Reason")).toHaveValue("Typed once");
  await first.close();

  await demo.api("writer").patch(`/memories/${facts[0].id}`, { reason: "A colleague's reason" });
  const page = await context.newPage();
  await page.goto(editUrl);
  const reason = page.getByLabel("Reason");
  await expect(reason).toHaveValue("Typed once");
  await expect(page.getByText("Saving replaces this: “A colleague's reason”")).toBeVisible();
  await expectAccessibleAtBothWidths(page);

  await context.clearCookies();
  await button(page, "Save").click();
  await expect(alert(page)).toContainText("Your sign-in has ended");
  await link(page, "Sign in again").click();
  await button(page, "Sign in with GitHub").click();
  await page.getByRole("button", { name: /^writer\b/ }).click();
  await expect(reason).toHaveValue("Typed once");
  await page.getByLabel("Applies to").fill(`src/**\n${"a".repeat(1500)}`);
  await button(page, "Save").click();
  await expect(alert(page)).toContainText(/“a+…” in "Applies to"/);
  await page.getByLabel("Applies to").fill("");
  await button(page, "Save").click();
  await page.waitForURL(facts[0].url);
  expect(await stored(page)).not.toContain("Typed once");

  // Back shows what is so now, and not the form as it was.
  await page.goBack();
  await expect(reason).toHaveValue("Typed once");
  await page.getByLabel("Subject").fill("again");
  await button(page, "Save").click();
  await page.waitForURL(facts[0].url);
  await button(page, "Delete").click();
  await button(page, "Delete fact").click();
  await page.waitForURL(url);
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/not found/i);

  await page.goto(`${demo.url}/settings`);
  const name = page.getByLabel("Name", { exact: true });
  await expect(name).toHaveValue("Half a name");
  await signIn(page, "reader", `${demo.url}/settings`);
  await expect.poll(() => stored(page)).not.toContain("Half a name");
  await name.fill("Mine");
  await page.reload();
  await button(page, "Discard it").click();
  await expect(name).toHaveValue("");
  await name.fill(`ghp_${randomBytes(18).toString("hex")}`);
  expect(await stored(page)).not.toContain("ghp_");
  await name.fill("Mine");
  await button(page, "Sign out").click();
  await page.waitForURL(/sign-in/);
  expect(await stored(page)).not.toContain("Mine");
});

test("settings keep their edits but no key, and errors use the page's labels", async ({ demo, page }) => {
  await signIn(page, "org-owner", `${demo.url}/orgs/acme/policy`);
  await hydrated(page);
  await page.getByLabel("Globs").fill("fine/\n\n!keep");
  await expect(alert(page)).toHaveText('“!keep” in "Sensitive paths" must not start with !.');
  await link(page, "Audit log").click();
  await page.waitForURL(/audit/);
  await link(page, "Policy").click();
  await expect(page.getByLabel("Globs")).toHaveValue("fine/\n!keep");
  await button(page, "Discard").click();
  await expect.poll(() => stored(page)).not.toContain("!keep");

  await signIn(page, "enterprise-owner", `${demo.url}/admin`);
  await hydrated(page);
  const [url, key] = [page.getByLabel("URL", { exact: true }), page.getByLabel("Key", { exact: true })];
  await url.fill("no address");
  await key.fill("plain-words");
  await button(page, "List models").click();
  await expect(alert(page)).toContainText('"URL" must be an http');
  expect(await stored(page)).not.toContain("plain-words");
  await page.reload();
  await expect(url).toHaveValue("no address");
  await expect(key).toHaveValue("");
});

test("a list pages both ways, and an emptied page gives way to the one before", async ({ demo, page }) => {
  const { url } = await repositoryWith(demo, "paged", 61);
  const rows = page.getByRole("region", { name: "Facts" }).getByRole("listitem");
  await signIn(page, "writer", url);
  for (const [name, first] of [
    ["Next page", 30],
    ["Next page", 0],
    ["Previous page", 30],
    ["Previous page", 60],
    ["Next page", 30],
    ["Next page", 0],
  ]) {
    await link(page, name).click();
    await expect(rows.first()).toContainText(`Rule ${first} holds`);
  }
  await page.getByLabel("Select all on this page").check();
  await button(page, "Delete selected").click();
  await button(page, "Delete 1 fact").click();
  await expect(rows.first()).toContainText("Rule 30 holds");
  await expect(page.getByRole("status")).toHaveText("Deleted 1 fact.");
});

test("the queue keeps edits and the focus, and says what a colleague has done", async ({ demo, page }) => {
  const { repo, url } = await repositoryWith(demo, "queued", 31, { requireApproval: true });
  const owner = demo.api("org-owner");
  const { items } = (await owner.get(`/repos/${repo}/suggestions?limit=100`)).body;
  const decide = (verb, index) => owner.post(`/repos/${repo}/suggestions/${verb}`, { ids: [items[index].id] });
  const row = (index) => page.locator(`#row-${items[index].id}`);
  const status = page.getByRole("status");
  await signIn(page, "writer", `${url}/suggestions`);
  await link(page, "Next page").click();
  await expect(row(30)).toBeVisible();
  await decide("approve", 30);
  await button(row(30), "Reject").click();
  await button(page, "Reject 1 suggestion").click();
  await expect(row(0)).toBeVisible();
  await expect(status).toHaveText(
    `Nothing was rejected. “${items[30].fact}” was approved meanwhile, and is now active.`,
  );

  await decide("reject", 29);
  await button(row(29), "Approve").click();
  await expect(status).toContainText("was rejected or deleted meanwhile");
  await expect(status).toBeInViewport();

  await owner.patch(`/memories/${items[28].id}`, { fact: "Reworded by a colleague" });
  await button(row(28), "Reject").click();
  await button(page, "Reject 1 suggestion").click();
  await expect(row(28).getByRole("alert")).toBeInViewport();
  await expect(row(28)).toContainText("Reworded by a colleague");

  const gate = new EventEmitter();
  const answered = once(gate, "open");
  await page.route("**/suggestions", (route) => answered.then(() => route.continue()), { times: 1 });
  await row(0).focus();
  for (const key of ["a", "j", "j"]) await page.keyboard.press(key);
  gate.emit("open");
  await expect(row(0)).toHaveCount(0);
  await expect(row(2)).toBeFocused();

  await page.keyboard.press("e");
  await page.keyboard.type(" always");
  for (const index of [1, 2]) await row(index).getByRole("checkbox").check();
  await button(page, "Approve selected").click();
  await expect(row(1)).toHaveCount(0);
  await expect(row(2).getByRole("alert")).toContainText("Save or cancel your edit first");
  await page.reload();
  await expect(page.getByLabel("Wording")).toHaveValue(`${items[2].fact} always`);
  await page.getByLabel("Wording").press("Escape");
  expect(await stored(page)).not.toContain("always");
});

import { EventEmitter, once } from "node:events";
import { expect } from "@playwright/test";
import { button, signIn, test } from "./demo.ts";
import { link, repositoryWith, stored } from "./forms.ts";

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
    await expect(page.getByRole("main")).toBeFocused();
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

  await button(row(28), "Reject").click();
  await owner.patch(`/memories/${items[28].id}`, { fact: "Reworded by a colleague" });
  await page.evaluate(() => Reflect.get(window, "next").router.refresh());
  await expect(row(28)).toContainText("Reworded by a colleague");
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

test("rejecting a page of suggestions is one line of the audit log", async ({ demo, page }) => {
  const { url } = await repositoryWith(demo, "rejected", 3, { requireApproval: true });
  await signIn(page, "org-owner", `${url}/suggestions`);
  await page.getByLabel("Select all on this page").check();
  await button(page, "Reject selected").click();
  await button(page, "Reject 3 suggestions").click();
  await expect(page.getByRole("status")).toHaveText("Rejected 3 suggestions.");
  await page.goto(`${url}/settings/audit?action=memory.deleted`);
  await expect(page.getByRole("list", { name: "Audit entries" }).getByRole("listitem")).toHaveText([
    /org-owner rejected 3 of repo-admin's suggestions in acme\/rejected/,
  ]);
});

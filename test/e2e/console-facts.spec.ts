import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

test("an enterprise owner finds facts without write access, and exports and deletes one person's", async ({
  demo,
  page,
}) => {
  const repo = await demo.as("org-owner").createRepository("acme", "overseen");
  await demo.as("org-owner").request("PUT", `/repos/${repo}/collaborators/solo`, { permission: "push" });
  const store = async (fact, login = "solo") =>
    expect((await demo.api(login).post(`/repos/${repo}/facts`, { fact, citations: "said so" })).status).toBe(201);
  for (const fact of ["Squash <b>merges</b>", "Amounts are cents"]) await store(fact);
  await store("Indent with tabs", "writer");
  const base = `${demo.url}/enterprises/acme-corp`;
  const rows = page.getByRole("list", { name: "Facts", exact: true }).getByRole("listitem");
  const repositoryLinks = page.getByRole("main").locator('a[href^="/repos/"]');

  await signIn(page, "enterprise-owner", base);
  await expect(repositoryLinks).toHaveCount(0);
  await page.getByRole("region", { name: "Facts by repository" }).getByRole("link", { name: "acme/shop" }).click();
  await expect(rows.first()).toContainText(/acme\/shop.*delivered/);
  await expect(repositoryLinks).toHaveCount(0);
  await expectAccessibleAtBothWidths(page);

  await page.getByRole("combobox", { name: "Repository" }).fill("overseen");
  await page.getByLabel("Author").fill("@solo");
  await page.getByLabel("Source").fill("API");
  await page.getByLabel("Search facts").fill("squash");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveText([/Squash <b>merges<\/b>/]);
  await button(page, "Export solo's facts").click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download" }).click();
  expect((await download).suggestedFilename()).toMatch(/^acme-corp-facts-of-solo-/);

  await button(page, "Delete all of solo's facts").click();
  await page.getByLabel("To confirm, type acme-corp").fill("acme-corp");
  await store("Releases are on Fridays");
  await button(page, "Delete 2 facts").click();
  await expect(page.getByText("Deleted 2 facts. Kept 1 fact, stored since the preview.")).toBeVisible();
  await expect(page.getByRole("heading", { name: "No fact matches" })).toBeVisible();

  await page.goto(`${base}/audit?actor=@enterprise-owner&repository=overseen`);
  await expect(page.getByRole("list", { name: "Audit entries" }).getByRole("listitem")).toHaveText([
    /enterprise-owner deleted 2 of solo's facts in acme\/overseen.*Memory deleted$/,
  ]);
  await page.goto(`${base}/facts?verification=true`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText('"Verdict"');
  await page.goto(`${base}/policy`);
  await page.getByLabel("Days").fill("180");
  await expect(page.getByRole("status")).toContainText("Retention rises from 60 to 180 days in acme.");

  await page.context().clearCookies();
  await signIn(page, "org-owner", `${demo.url}/orgs/acme/facts?repository=overseen`);
  await page.getByRole("link", { name: "Indent with tabs" }).click();
  await expect(page).toHaveURL(new RegExp(`/repos/${repo}/facts/`));
  await page.goto(`${demo.url}/repos/${repo}/activity?kind=removed`);
  await expect(page.getByText("enterprise-owner deleted 2 facts by solo.")).toBeVisible();
  await demo.as("org-owner").request("DELETE", `/repos/${repo}/collaborators/solo`);
});

test("an owner is warned before deleting a member's replacement", async ({ demo, page }) => {
  const prefer = async (fact, replaces?) =>
    (await demo.api("reader").post("/user/preferences", { fact, citations: "said so", replaces })).body.memory;
  const old = await prefer("Install with npm");
  const replacement = await prefer("Install with pnpm", old.id);
  await signIn(page, "enterprise-owner", `${demo.url}/enterprises/acme-corp/preferences?user=reader`);
  await page.getByRole("button", { name: /^Delete ?: Install with pnpm/ }).click();
  await expect(page.getByRole("dialog")).toContainText("what it replaced may become active again");
  for (const { id } of [old, replacement]) await demo.api("reader").delete(`/memories/${id}`);
});

import { expect } from "@playwright/test";
import { button, expectAccessible, signIn, test } from "./demo.ts";

test("a writer works through the review queue by keyboard, and the activity tells of it", async ({ page, demo }) => {
  const admin = demo.as("repo-admin");
  const repo = await demo.as("org-owner").createRepository("acme", "reviewed");
  await admin.push(repo, { files: { "AGENTS.md": "- Amounts are integer cents.\n" } });
  await admin.push(repo, { branch: "work", files: { "src/a.ts": "export const a = 1;\n" } });
  const pull = await admin.openPull(repo, { head: "work" });
  const rules = ["use named exports", "use `<b>` for bold text", "prefer integer timestamps", "use pnpm for scripts"];
  for (const rule of rules)
    await admin.reviewComment(repo, pull, { body: `We always ${rule}.`, path: "src/a.ts", line: 1 });
  await admin.mergePull(repo, pull);
  const queued = async () => (await demo.api("writer").get(`/repos/${repo}/suggestions`)).body.items;
  await expect
    .poll(async () => (await queued()).filter(({ comments }) => comments[0].outcome === "merged"))
    .toHaveLength(4);
  const [first] = await queued();

  await signIn(page, "writer", `${demo.url}/repos/${repo}`);
  await page.getByRole("link", { name: "4 facts waiting for approval" }).click();
  const rows = page.getByRole("region", { name: "Review queue" }).getByRole("listitem");
  await expect(rows.first()).toContainText(/\d+% confidence.*repo-admin on #1.*export const a.*was merged/);
  for (const width of [375, 1280]) {
    await page.setViewportSize({ width, height: 900 });
    await expectAccessible(page);
  }
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("j", "e");
  await page.keyboard.type(" No exceptions.");
  await press("Enter");
  await expect(rows.first().getByRole("link").first()).toHaveText(/No exceptions\.$/);
  await press("a");
  await expect(page.getByRole("status")).toHaveText("Approved 1 suggestion.");
  await press("x", "j", "x", "r", "Enter");
  await expect(page.getByRole("status")).toHaveText("Rejected 2 suggestions.");
  await button(rows.first(), "Approve").click();
  await expect(page.getByText("Nothing waits for approval")).toBeVisible();
  const { facts } = (await demo.api("reader").post("/recall", { repository: repo })).body;
  expect(facts).toHaveLength(3);
  expect(facts.map(({ fact }) => fact)).toContain(`${first.fact} No exceptions.`);

  await button(page, "Read past reviews").click();
  await expect(page.getByText(/Last read on .*: 1 merged pull request, 0 new suggestions/)).toBeVisible();

  await page.getByRole("link", { name: "Activity" }).click();
  await expect(page.getByText("writer rejected 2 suggestions.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Added" }).click();
  await expect(page.getByRole("region", { name: "Activity" }).getByRole("listitem")).toHaveCount(3);
  await expect(page.getByText("Read off AGENTS.md.")).toBeVisible();
});

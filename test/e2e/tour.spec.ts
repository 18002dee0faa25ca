import { expect } from "@playwright/test";
import { button, signInByHand, test } from "./demo.ts";

test("a newcomer sees a comment become a fact that follows the code", async ({ demo, page: github, context }) => {
  await github.goto(`${demo.github.url}/acme/local`);
  await button(github, "Open the tour pull request").click();
  await button(github, "Comment").click();
  await expect(github.getByRole("article").filter({ hasText: "ibid[bot]" })).toContainText("Remembered as");

  const ibid = await context.newPage();
  await signInByHand(ibid, "writer", `${demo.url}/repos/acme/local`);
  let row = ibid.getByRole("listitem").filter({ hasText: "The API timeout is 5 seconds" });
  await expect(row).toContainText("Pending");

  async function expectAfter(action, ...texts) {
    await button(github, action).click();
    await github.waitForLoadState();
    await expect(async () => {
      await ibid.reload();
      for (const text of texts) await expect(row).toContainText(text, { timeout: 500 });
    }).toPass({ timeout: 15_000 });
  }
  await expectAfter("Squash and merge", "Verified", "api-timeout.ts:4");
  await github.getByRole("link", { name: "Continue the tour" }).click();
  await expectAfter("Rename the file", "Verified", "api-settings.ts:4");
  await expectAfter("Change 5 to 30", "Stale");
  expect((await demo.api("writer").post("/recall", { repository: "acme/local" })).body.facts).toEqual([]);

  await row.getByRole("link").click();
  await expect(ibid.getByRole("figure", { name: "Then" }).locator("mark")).toContainText("API_TIMEOUT = 5;");
  await expect(ibid.getByRole("figure", { name: "Now" }).locator("mark")).toContainText("API_TIMEOUT = 30;");
  await expect(button(ibid, "Confirm")).toBeDisabled();
  const onGitHub = await ibid.getByRole("figure", { name: "Now" }).getByRole("link").getAttribute("href");
  expect(await (await fetch(onGitHub)).text()).toContain("API_TIMEOUT = 30;");

  await ibid.goto(`${demo.url}/repos/acme/local`);
  await expectAfter("Revert the last commit", "Verified");

  await button(github, "Open the tour pull request").click();
  await button(github, "Comment").click();
  await expect(github.getByRole("article").filter({ hasText: "ibid[bot]" })).toContainText("Remembered as");
  const first = row;
  row = ibid.getByRole("listitem").filter({ hasText: "The search timeout is 5 seconds" });
  await expectAfter("Squash and merge", "Verified");
  await github.getByRole("link", { name: "Continue the tour" }).click();
  await expectAfter("Rename the file", "Verified", "search-settings.ts:4");
  await expectAfter("Change 5 to 30", "Stale");
  await expect(first).toContainText("Verified");
});

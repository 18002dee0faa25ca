import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

test("the home page gives the commands that connect an agent, and folds them away once one has", async ({
  page,
  context,
  demo,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  // No file that runs before this one uses this login's token.
  await signIn(page, "two-orgs", `${demo.url}/`);
  const panel = page.getByRole("group").filter({ hasText: "Connect your agent" });
  await expect(panel).toContainText("Not connected yet");
  const commands = [`npm install -g ${demo.url}/client.tgz`, `ibid login --url ${demo.url}`, "ibid init"];
  await panel.locator("summary").focus();
  for (const command of commands) {
    await page.keyboard.press("Tab");
    await expect(button(page, `Copy ${command}`)).toBeFocused();
    await page.keyboard.press("Enter");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(command);
  }
  expect((await page.request.get(`${demo.url}/client.tgz`)).headers()["content-type"]).toBe("application/gzip");
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await expectAccessibleAtBothWidths(page);
  }

  await demo.api("two-orgs").post("/recall", {});
  await page.reload();
  await expect(panel).toContainText(/Connected\. Your token “Demo” was last used around .* UTC/);
  await expect(button(page, "Copy ibid init")).toBeHidden();
  await panel.locator("summary").press("Enter");
  await expect(button(page, "Copy ibid init")).toBeVisible();
  await expectAccessibleAtBothWidths(page);
});

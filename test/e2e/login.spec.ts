import { expect } from "@playwright/test";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { button, expectAccessible, signInByHand, test } from "./demo.ts";

test("a person approves the code that `ibid login` shows, and finds its token in their settings", async ({
  page,
  demo,
}) => {
  const home = scratchFolder();
  const login = startIbid(["login", "--url", demo.url, "--no-browser"], { IBID_HOME: home.path });
  try {
    await expect.poll(() => login.output.stderr).toContain("Waiting");
    const [, link, code] = /(http\S+).* code ([\w-]+)/s.exec(login.output.stderr);
    await signInByHand(page, "solo", link);
    await expect(page.getByText(code)).toBeVisible();
    await expectAccessible(page);
    await button(page, "Approve").click();
    await expect(page.getByRole("status")).toContainText("Go back to your terminal");
    expect(await login.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("as solo") });
    await page.getByRole("link", { name: "your settings" }).click();
    await expect(page.getByText(/^ibid login on /).first()).toBeVisible();

    await page.goto(link);
    await button(page, "Approve").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("It has been used, or has timed out");

    await page.goto(link.slice(0, link.indexOf("&") - 1));
    await expect(page.getByRole("heading", { name: "This link is incomplete" })).toBeVisible();
  } finally {
    await login.stop();
    home.remove();
  }
});

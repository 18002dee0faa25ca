import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { assertValidTraffic } from "../support/github-schemas/violations.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { button, expectAccessible } from "./demo.ts";

const cleanups = [];
test.afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  assertValidTraffic();
});

test("the printed link creates the App, leads to installing it, and helps until a webhook arrives", async ({
  page,
}) => {
  test.slow();
  const folder = scratchFolder();
  const sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
  const ibid = startIbid(["serve", "--port", "0", "--data-dir", join(folder.path, "server")]);
  cleanups.push(folder.remove, sandbox.close, ibid.stop);
  const [url] = /http\S+/.exec(await ibid.ready());
  const [link, token] = /http\S+token=(\S+)/.exec(ibid.output.stdout);
  const alert = page.getByRole("main").getByRole("alert");

  await page.goto(`${url}/setup?token=guess`);
  await expect(alert).toContainText("This link is wrong");
  await expect(page.getByRole("textbox")).toHaveCount(0);

  await page.setViewportSize({ width: 375, height: 800 });
  await page.goto(link);
  await expect(page.getByText(`GitHub cannot reach ${url}`)).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("GitHub address").fill(sandbox.url);
  await page.getByLabel("Organization").fill("acme");
  await page.getByLabel("Webhook URL").fill(`${sandbox.url}/no-such-tunnel`);
  await button(page, "Continue on GitHub").click();
  await expect(alert).toContainText('"Operators" must name at least your own login');
  await page.getByLabel("Operators").fill("@Org-Onwer");
  const posted = page.waitForRequest(/\/organizations\/acme\/settings\/apps\/new/);
  await button(page, "Continue on GitHub").click();
  expect(JSON.stringify(await (await posted).allHeaders())).not.toContain(token);
  await button(page, "Create GitHub App for acme").click();

  await page.getByRole("link", { name: "Install on GitHub" }).click();
  await button(page, "acme").click();
  await expect(page.getByRole("status")).toContainText(/did not reach Ibid at .*no-such-tunnel.*404/);
  await expectAccessible(page);
  await page.getByRole("link", { name: "the App's settings" }).click();
  await page.getByLabel("Webhook URL").fill(`${url}/api/github/webhooks`);
  await button(page, "Save changes").click();
  await page.goto(`${url}/setup`);
  // Ibid's own catching up may have asked for it first.
  await expect(async () => {
    if (await button(page, "Send it again").isVisible()) await button(page, "Send it again").click({ timeout: 2000 });
    await expect(page.getByText("A signed webhook has arrived")).toBeVisible({ timeout: 4000 });
  }).toPass();

  sandbox.faults.set({ kind: "failing", match: /GET \/app\/installations$/ });
  await expect(alert).toContainText("GitHub answered 500");
  sandbox.faults.clear();
  await expect(page.getByText("GitHub has no account named org-onwer")).toBeVisible({ timeout: 15_000 });
  await page.getByLabel("Operators").fill("@Org-Owner");
  await button(page, "Change operators").click();
  await expect(page.getByText("Only org-owner can open /admin")).toBeVisible();
  await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
  await button(page, "Sign in with GitHub").click();
  await page.getByRole("button", { name: /^org-owner\b/ }).click();
  await expect(page.getByRole("heading", { name: "Ibid is ready" })).toBeVisible();

  await page.goto(`${url}/admin`);
  await expect(page.getByText("Every permission and event that Ibid needs")).toBeVisible();
  await expect(page.getByRole("heading", { name: "This server" })).toBeVisible();
  await page.context().clearCookies();
  await page.goto(link);
  await expect(button(page, "Sign in with GitHub")).toBeVisible();
  expect(ibid.output.stderr).not.toContain(token);
});

import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { serverVariables } from "../../lib/sandbox/server-variables.ts";
import { startSandbox } from "../../lib/sandbox/start-sandbox.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { button, signIn } from "./demo.ts";

const cleanups = [];
test.afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

test("a failure of GitHub hides neither a save that worked, nor catching up, nor a job's success", async ({ page }) => {
  test.slow();
  const folder = scratchFolder();
  const sandbox = await startSandbox({ dataDir: join(folder.path, "github"), port: 0 });
  const ibid = startIbid(["serve", "--port", "0", "--data-dir", join(folder.path, "server")], serverVariables(sandbox));
  cleanups.push(folder.remove, sandbox.close, ibid.stop);
  const [url] = /http\S+/.exec(await ibid.ready());
  sandbox.connect({ appUrl: url });
  await sandbox.announceInstallations();

  await expect(async () => {
    await signIn(page, "org-owner", `${url}/orgs/acme/policy`);
    await page.getByRole("radio", { name: "Allowed", exact: true }).check({ timeout: 2000 });
    await expect(page.getByRole("status")).toContainText("Saving affects", { timeout: 5000 });
  }).toPass();
  await page.route(
    /_rsc=/,
    async (route) => {
      // The event ends the cached role, so that the page must ask GitHub.
      await sandbox.as("org-owner").request("PUT", "/orgs/acme/memberships/reader", { role: "admin" });
      sandbox.faults.set({ kind: "failing" });
      await route.continue();
    },
    { times: 1 },
  );
  await button(page, "Save").click();
  await expect(page.getByText("GitHub cannot be reached")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("Your change was saved");
  sandbox.faults.clear();
  await page.getByRole("link", { name: "Try again" }).click();
  await expect(page.getByRole("radio", { name: "Allowed", exact: true })).toBeChecked();

  await signIn(page, "enterprise-owner", `${url}/admin`);
  sandbox.faults.set({ kind: "failing" });
  await page.getByRole("link", { name: "Installations" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("The installations could not be listed");
  await button(page, "Catch up now").click();

  await page.getByRole("link", { name: "Failing jobs" }).click();
  await page.waitForURL(/jobs/);
  const job = page.getByRole("listitem").filter({ hasText: "Comparing with GitHub" }).first();
  await expect(async () => {
    await page.reload();
    await expect(job).toContainText("Still trying", { timeout: 2000 });
  }).toPass();
  const id = await job.getByText(/^job /).textContent();
  sandbox.faults.clear();
  await button(job, "Retry").click();
  await expect(page.getByText(id)).toHaveCount(0, { timeout: 30_000 });
});

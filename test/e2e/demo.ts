import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { createUserClient } from "../../lib/sandbox/user-client.ts";
import { apiClient } from "../support/http.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";

function localRepository(path) {
  mkdirSync(path);
  writeFileSync(join(path, "README.md"), "# Local\n");
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: path });
  git("init", "--quiet", "--initial-branch=trunk");
  git("add", ".");
  git("commit", "--quiet", "--no-gpg-sign", "--message=Start");
  return path;
}

/** One `ibid demo`, with its story and a local repository, for all the browser tests of a worker. */
export const test = base.extend({
  demo: [
    async ({ browserName: _ }, use) => {
      const folder = scratchFolder();
      const repo = localRepository(join(folder.path, "local"));
      const ibid = startIbid([
        "demo",
        "--port",
        "0",
        "--json",
        "--data-dir",
        join(folder.path, "data"),
        "--repo",
        repo,
      ]);
      try {
        const demo = JSON.parse(await ibid.ready());
        await use({
          ...demo,
          api: (login) => apiClient(demo.url, demo.users[login].ibidToken),
          as: (login) => createUserClient({ ...demo.github, login, token: demo.users[login].githubToken }),
        });
      } finally {
        await ibid.stop();
        folder.remove();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],
  // Fails any test whose pages break their content security policy, or ask a host other than Ibid and its GitHub.
  confinement: [
    async ({ context, demo }, use) => {
      const origins = [demo.url, demo.github.url].map((url) => new URL(url).origin);
      const breaches = [];
      context.on("request", (request) => {
        const { protocol, origin } = new URL(request.url());
        if (protocol.startsWith("http") && !origins.includes(origin)) breaches.push(`Requested ${request.url()}`);
      });
      await context.exposeFunction("reportViolation", (violation) => breaches.push(violation));
      await context.addInitScript(() => {
        document.addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, documentURI }) =>
          Reflect.get(window, "reportViolation")(`${effectiveDirective} blocked ${blockedURI} on ${documentURI}`),
        );
      });
      await use(breaches);
      expect(breaches).toEqual([]);
    },
    { auto: true },
  ],
});

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Opens a page as a visitor, and signs in through the GitHub provider to get there. */
export async function signIn(page, login, url) {
  await page.goto(url);
  await button(page, "Sign in with GitHub").click();
  await page.getByRole("button", { name: new RegExp(`^${login}\\b`) }).click();
  await page.waitForURL(url);
}

export async function expectAccessible(page) {
  await expect(page).toHaveTitle(/Ibid/);
  // The pages have no frames, which is all that the default, slower mode is for.
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ["violations"] })
    .setLegacyMode()
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth)).toBeLessThanOrEqual(0);
}

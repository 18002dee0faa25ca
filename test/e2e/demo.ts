import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import { createUserClient } from "../../lib/sandbox/user-client.ts";
import { assertValidTraffic } from "../support/github-schemas/violations.ts";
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
      const trafficFile = join(folder.path, "traffic.jsonl");
      const recording = {
        NODE_OPTIONS: `--import=${new URL("../support/github-schemas/record-traffic.mjs", import.meta.url)}`,
        TRAFFIC_FILE: trafficFile,
      };
      let taken = 0;
      const takeTraffic = () => {
        // What follows the last line break is still being written.
        const lines = readFileSync(trafficFile, "utf8").split("\n").slice(taken, -1);
        taken += lines.length;
        return lines.map((line) => JSON.parse(line));
      };
      const ibid = startIbid(
        ["demo", "--port", "0", "--json", "--data-dir", join(folder.path, "data"), "--repo", repo],
        recording,
      );
      try {
        const demo = JSON.parse(await ibid.ready());
        await use({
          ...demo,
          takeTraffic,
          api: (login) => apiClient(demo.url, demo.users[login].ibidToken),
          as: (login) => createUserClient({ ...demo.github, login, token: demo.users[login].githubToken }),
        });
      } finally {
        await ibid.stop();
        folder.remove();
      }
    },
    { scope: "worker", timeout: 240_000 },
  ],
  validTraffic: [
    async ({ demo }, use) => {
      await use();
      assertValidTraffic(demo.takeTraffic());
    },
    { auto: true },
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

/** Opens a page as a visitor, and signs in through the GitHub provider's pages to get there. */
export async function signInByHand(page, login, url) {
  await page.goto(url);
  await button(page, "Sign in with GitHub").click();
  await page.getByRole("button", { name: new RegExp(`^${login}\\b`) }).click();
  await page.waitForURL(url);
}

/** The same requests, without drawing the pages on the way. */
export async function signIn(page, login, url) {
  const auth = new URL("/api/auth", url);
  const { csrfToken } = await (await page.request.get(`${auth}/csrf`)).json();
  const begun = await page.request.post(`${auth}/signin/github`, { form: { csrfToken, json: "true" } });
  const back = await page.request.post((await begun.json()).url, { form: { login }, maxRedirects: 0 });
  await page.request.get(back.headers().location, { maxRedirects: 0 });
  await page.goto(url);
}

export async function expectAccessible(page) {
  await expect(page).toHaveTitle(/Ibid/);
  // Loading axe takes longer than running it, so a document gets it once.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const violations = await page.evaluate(
    async () => (await Reflect.get(window, "axe").run({ resultTypes: ["violations"] })).violations,
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth)).toBeLessThanOrEqual(0);
}

export async function expectAccessibleAtBothWidths(page) {
  for (const width of [375, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await expectAccessible(page);
  }
}

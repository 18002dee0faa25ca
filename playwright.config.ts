import { defineConfig } from "@playwright/test";
import { findChromium } from "./test/support/programs.mjs";

export default defineConfig({
  testDir: "test/e2e",
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions: { executablePath: await findChromium() }, screenshot: "only-on-failure" },
});

import { expect } from "@playwright/test";
import { button, signIn, test } from "./demo.ts";

const alert = (page) => page.getByRole("main").getByRole("alert");

async function copyOfCookies(context, url) {
  const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  return async () => (await fetch(`${url}/import`, { headers: { cookie }, redirect: "manual" })).status === 200;
}

test("a copy of the cookie ends with a sign-out, and with another sign-in", async ({ demo, page, context }) => {
  await signIn(page, "solo", `${demo.url}/import`);
  const firstWorks = await copyOfCookies(context, demo.url);
  expect(await firstWorks()).toBe(true);
  await signIn(page, "solo", `${demo.url}/import`);
  const secondWorks = await copyOfCookies(context, demo.url);
  expect([await firstWorks(), await secondWorks()]).toEqual([false, true]);

  await page.route("**/api/auth/signout", (route) => route.fulfill({ status: 500 }), { times: 1 });
  await button(page, "Sign out").click();
  await expect(page.getByText("You are still signed in")).toBeVisible();
  await button(page, "Sign out").click();
  await page.waitForURL(`${demo.url}/sign-in`);
  expect(await secondWorks()).toBe(false);
});

test("a page does not act as whoever has signed in in another tab", async ({ demo, page, context }) => {
  await signIn(page, "reader", `${demo.url}/settings`);
  await page.getByLabel("Ask me to approve each store").check();
  const importing = await context.newPage();
  await importing.goto(`${demo.url}/import`);
  const other = await context.newPage();
  await signIn(other, "solo", `${demo.url}/import`);

  const refusal = "You are now signed in as solo, but this page was opened for someone else";
  await button(page, "Save settings").click();
  await expect(alert(page)).toContainText(refusal);
  await expect(page.getByLabel("Ask me to approve each store")).toBeChecked();
  const file = { name: "rules.md", mimeType: "text/markdown", buffer: Buffer.from("- Be brief\n") };
  await importing.getByLabel("File").setInputFiles(file);
  await expect(alert(importing)).toContainText(refusal);
  expect((await demo.api("solo").get("/user/settings")).body.requireApproval).toBe(false);

  await signIn(other, "reader", `${demo.url}/import`);
  await page.getByLabel("Ask me to approve each store").uncheck();
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
});

import { randomBytes } from "node:crypto";
import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, signInByHand, test } from "./demo.ts";
import { alert, hydrated, link, repositoryWith, stored } from "./forms.ts";

test("typed text outlasts a navigation, a closed tab and an ended sign-in, for its author alone", async ({
  demo,
  page: first,
  context,
}) => {
  const { facts, url } = await repositoryWith(demo, "drafts", 1);
  const editUrl = `${facts[0].url}/edit`;
  await signIn(first, "writer", editUrl);
  await hydrated(first);
  await first.getByLabel("Reason").fill("Typed once");
  await link(first, "Settings").click();
  await first.getByLabel("Name", { exact: true }).fill("Half a name");
  await first.goBack();
  await expect(first.getByLabel("Reason")).toHaveValue("Typed once");
  await first.close();

  await demo.api("writer").patch(`/memories/${facts[0].id}`, { reason: "A colleague's reason" });
  const page = await context.newPage();
  await page.goto(editUrl);
  const reason = page.getByLabel("Reason");
  await expect(reason).toHaveValue("Typed once");
  await expect(page.getByText("Saving replaces this: “A colleague's reason”")).toBeVisible();
  await expectAccessibleAtBothWidths(page);

  await context.clearCookies();
  await button(page, "Save").click();
  await expect(alert(page)).toContainText("Your sign-in has ended");
  await link(page, "Sign in again").click();
  await button(page, "Sign in with GitHub").click();
  await page.getByRole("button", { name: /^writer\b/ }).click();
  await expect(reason).toHaveValue("Typed once");
  await page.getByLabel("Applies to").fill(`src/**\n${"a".repeat(1500)}`);
  await button(page, "Save").click();
  await expect(alert(page)).toContainText(/“a+…” in "Applies to"/);
  await page.getByLabel("Applies to").fill("");
  await button(page, "Save").click();
  await page.waitForURL(facts[0].url);
  expect(await stored(page)).not.toContain("Typed once");

  // Back shows what is so now, and not the form as it was.
  await page.goBack();
  await expect(reason).toHaveValue("Typed once");
  await page.getByLabel("Subject").fill("again");
  await button(page, "Save").click();
  await page.waitForURL(facts[0].url);
  await button(page, "Delete").click();
  await button(page, "Delete fact").click();
  await page.waitForURL(url);
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/not found/i);

  await page.goto(`${demo.url}/settings`);
  const name = page.getByLabel("Name", { exact: true });
  await expect(name).toHaveValue("Half a name");
  await signIn(page, "reader", `${demo.url}/settings`);
  await expect.poll(() => stored(page)).not.toContain("Half a name");
  await name.fill("Mine");
  await page.reload();
  await button(page, "Discard it").click();
  await expect(name).toHaveValue("");
  await name.fill(`ghp_${randomBytes(18).toString("hex")}`);
  expect(await stored(page)).not.toContain("ghp_");
  await name.fill("Mine");
  await button(page, "Sign out").click();
  await page.waitForURL(/sign-in/);
  expect(await stored(page)).not.toContain("Mine");
});

test("settings keep their edits but no key, and errors use the page's labels", async ({ demo, page }) => {
  await signIn(page, "org-owner", `${demo.url}/orgs/acme/policy`);
  await hydrated(page);
  await page.getByLabel("Globs").fill("fine/\n\n!keep");
  await expect(alert(page)).toHaveText('“!keep” in "Sensitive paths" must not start with !.');
  await link(page, "Audit log").click();
  await page.waitForURL(/audit/);
  await link(page, "Policy").click();
  await expect(page.getByLabel("Globs")).toHaveValue("fine/\n!keep");
  await button(page, "Discard").click();
  await expect.poll(() => stored(page)).not.toContain("!keep");

  await signIn(page, "enterprise-owner", `${demo.url}/admin`);
  await hydrated(page);
  const [url, key] = [page.getByLabel("URL", { exact: true }), page.getByLabel("Key", { exact: true })];
  await url.fill("no address");
  await key.fill("plain-words");
  await button(page, "List models").click();
  await expect(alert(page)).toContainText('"URL" must be an http');
  expect(await stored(page)).not.toContain("plain-words");
  await page.reload();
  await expect(url).toHaveValue("no address");
  await expect(key).toHaveValue("");
});

test("the editors of a preference and a note reopen after an agent's edit, and a delete erases their drafts", async ({
  demo,
  page,
}) => {
  const [api, path] = [demo.api("solo"), "/memories/draft.md"];
  const { memory } = (await api.post("/user/preferences", { fact: "Answer briefly", citations: "said so" })).body;
  await api.post("/user/notes", { command: "create", path, file_text: "One\n" });
  await signIn(page, "solo", `${demo.url}/settings`);
  await hydrated(page);
  const [preference, note] = [page.getByLabel("Preference", { exact: true }), page.getByLabel(`Text of ${path}`)];
  await button(page, "Edit").click();
  await preference.fill("Answer in Dutch");
  await button(page, `Edit ${path}`).click();
  await note.fill("One\nMy line\n");

  await api.patch(`/memories/${memory.id}`, { fact: "Answer very briefly" });
  await api.post("/user/notes", { command: "insert", path, insert_line: 1, insert_text: "The agent's" });
  await page.reload();
  await expect(preference).toHaveValue("Answer in Dutch");
  await expect(note).toHaveValue("One\nMy line\n");
  await expect(page.getByText("Saving replaces this")).toHaveText([/Answer very briefly/, /The agent's/]);

  // While preferences are off, the editors stay closed and the drafts remain.
  await api.patch("/user/settings", { preferences: false });
  try {
    await page.reload();
    await hydrated(page);
    expect(await stored(page)).toMatch(/in Dutch.*My line/);
    await button(page, "Delete").click();
    await button(page, "Delete preference").click();
    await expect.poll(() => stored(page)).not.toContain("in Dutch");
    await button(page, `Delete ${path}`).click();
    await button(page, "Delete note").click();
    await expect.poll(() => stored(page)).not.toContain("My line");
  } finally {
    await api.patch("/user/settings", { preferences: true });
  }
});

test("the import form keeps its fields for its own repository, and a visitor returns to an edit page", async ({
  demo,
  page,
}) => {
  const { repo, facts } = await repositoryWith(demo, "returning", 1);
  await signInByHand(page, "writer", `${facts[0].url}/edit`);
  await expect(page.getByLabel("Fact", { exact: true })).toHaveValue("Rule 0 holds");

  const repository = page.getByLabel("Repository", { exact: true });
  await page.goto(`${demo.url}/import`);
  await hydrated(page);
  await repository.fill("no slash");
  await page.goto(`${demo.url}/import?repository=${repo}`);
  await hydrated(page);
  await expect(repository).toHaveValue(repo);
  await page.goto(`${demo.url}/import`);
  await expect(repository).toHaveValue("no slash");
  const file = { name: "a.md", mimeType: "text/markdown", buffer: Buffer.from("- Amounts are integer cents\n") };
  await page.getByLabel("File", { exact: true }).setInputFiles(file);
  await expect(alert(page)).toContainText('"Repository" must');
  await repository.fill(repo);
  await button(page, "Preview").click();
  await button(page, "Import 1 record").click();
  await expect.poll(() => stored(page)).not.toContain("returning");
});

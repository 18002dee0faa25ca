import { expect } from "@playwright/test";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

const retries = (count) => ({ "a.ts": `import "./net.ts";\nexport const RETRIES = ${count};\n` });

async function repositoryWithFact(demo, name, citations = "a.ts:2") {
  const repo = await demo.as("org-owner").createRepository("acme", name);
  const push = (files, more = {}) => demo.as("writer").push(repo, { message: "Change", files, ...more });
  await push(retries(3));
  const api = demo.api("writer");
  const { memory } = (await api.post(`/repos/${repo}/facts`, { fact: "There are 3 retries", citations })).body;
  const recalled = async (ref?) =>
    (await api.post("/recall", { repository: repo, ref })).body.facts.map(({ fact }) => fact);
  return { repo, push, memory, recalled, edit: (request) => api.patch(`/memories/${memory.id}`, request) };
}

test("the queue shows an edit as a diff, and approves only what it shows", async ({ demo, page }) => {
  const { repo, edit, recalled } = await repositoryWithFact(demo, "revised");
  await demo.api("org-owner").patch(`/repos/${repo}/policy`, { requireApproval: true });
  await edit({ fact: "There are at most 3 retries" });
  await signIn(page, "org-owner", `${demo.url}/repos/${repo}/suggestions`);
  await expect(page.locator("del")).toHaveText("-There are 3 retries");
  await expect(page.locator("ins strong")).toHaveText("at most ");
  await expectAccessibleAtBothWidths(page);

  await edit({ reason: "Not seen yet" });
  await button(page, "Approve").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Someone else has edited");
  await expect(page.locator("ins").last()).toContainText("Not seen yet");
  await button(page, "Reject").click();
  await button(page, "Reject 1 suggestion").click();
  await expect(page.getByText("Nothing waits for approval")).toBeVisible();
  expect(await recalled()).toEqual(["There are 3 retries"]);

  const { url } = (await edit({ fact: "Requests get 3 retries" })).body;
  await page.goto(url);
  await expectAccessibleAtBothWidths(page);
  await button(page, "Approve edit").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Requests get 3 retries");
});

test("a person rejects their agent's edit of a preference, and keeps the preference", async ({ demo, page }) => {
  const api = demo.api("repo-admin");
  const { memory } = (await api.post("/user/preferences", { fact: "Name branches briefly", citations: "said so" }))
    .body;
  await api.patch("/user/settings", { requireApproval: true });
  await api.patch(`/memories/${memory.id}`, { fact: "Name branches at length" });
  await api.patch("/user/settings", { requireApproval: false });
  await signIn(page, "repo-admin", `${demo.url}/settings`);
  await page.getByRole("link", { name: memory.fact }).click();
  await page.waitForURL(`${demo.url}/settings?id=${memory.id}`);
  const pending = page.getByRole("region", { name: "Pending edit" });
  await expect(pending.locator("ins").first()).toContainText("at length");
  await button(pending, "Reject").click();
  await button(page, "Reject edit").click();
  await expect(pending).toHaveCount(0);
  expect((await api.get(`/memories/${memory.id}`)).body).toMatchObject({ fact: memory.fact, state: "active" });
});

test("a correction on a branch leaves main its wording, to which one can go back", async ({ demo, page }) => {
  const { push, memory, recalled } = await repositoryWithFact(demo, "corrected");
  await push(retries(4), { branch: "more", from: "main" });
  await signIn(page, "writer", `${memory.url}/edit?ref=more`);
  await page.getByLabel("Fact", { exact: true }).fill("There are 4 retries");
  await button(page, "Save").click();
  await expect(page.getByText("Verified", { exact: true })).toBeVisible();
  expect([await recalled(), await recalled("more")]).toEqual([["There are 3 retries"], ["There are 4 retries"]]);

  await page.goto(memory.url);
  await expect(page.getByText("agents get the earlier wording")).toContainText("There are 3 retries");
  await expectAccessibleAtBothWidths(page);
  await button(page, "Go back to it").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("There are 3 retries");
  await button(page, "Delete earlier wordings").click();
  await button(page, "Delete wordings").click();
  await expect(page.getByText("There are 4 retries")).toHaveCount(0);
});

test("words are no place to re-anchor to, and dropping the last code asks first", async ({ demo, page }) => {
  const { push, memory, recalled } = await repositoryWithFact(demo, "unanchored", "a.ts:2; agreed in a meeting");
  await push(retries(4));
  await signIn(page, "writer", `${memory.url}/edit`);
  await page.getByLabel("Citations").fill("line 6");
  await button(page, "Save").click();
  await button(page.getByRole("dialog", { name: "Stop citing this code?" }), "Cancel").click();
  await expect(page.getByLabel("Citations")).toHaveValue("line 6");

  await page.goto(memory.url);
  await page.getByLabel("Re-anchor to").fill("line 6");
  await button(page, "Re-anchor").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("no place in the code");
  await button(page, "Drop this citation").click();
  expect(await recalled()).toEqual([]);
  await button(page, "Stop citing it").click();
  await expect(page.getByText("Unanchored", { exact: true })).toBeVisible();
});

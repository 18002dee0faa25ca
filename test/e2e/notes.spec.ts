import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { fakeGitHubToken } from "../support/fakes.ts";
import { button, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

test("a person sees where the 200 lines end, and approves, exports and deletes notes", async ({ page, demo }) => {
  const api = demo.api("solo");
  const create = (name, file_text) =>
    api.post("/user/notes", { command: "create", path: `/memories/${name}`, file_text });
  await create("a.md", Array.from({ length: 230 }, (_, n) => `<b>line</b> ${n + 1}`).join("\n"));
  await api.patch("/user/settings", { requireApproval: true });
  await create("b.md", "Ask first");
  await api.patch("/user/settings", { requireApproval: false });

  await signIn(page, "solo", `${demo.url}/settings`);
  const rows = page.getByRole("list", { name: "Notes" }).getByRole("listitem");
  await rows.getByText("230 lines").click();
  await expect(rows.first()).toContainText("<b>line</b> 200The first 200 lines end here.");
  await expectAccessibleAtBothWidths(page);
  await button(page, "Approve /memories/b.md").click();
  await expect(rows.last()).toContainText("Past the first 200 lines");

  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export notes" }).click();
  const exported = readFileSync(await (await downloading).path(), "utf8")
    .trim()
    .split("\n");
  expect(JSON.parse(exported[1])).toEqual({
    type: "note",
    version: 1,
    path: "/memories/b.md",
    text: "Ask first",
    billingEntity: { type: "user", id: expect.any(Number), login: "solo" },
  });

  await button(page, "Delete /memories/a.md").click();
  await button(page, "Delete note").click();
  await expect(rows).toHaveText([/b\.md.*Agents get all of it/]);
  await button(page, "Delete all notes").click();
  await button(page, "Delete them all").click();
  await expect(page.getByText("No notes")).toBeVisible();
});

test("a person edits a waiting note, and loses neither their text nor what an agent wrote meanwhile", async ({
  page,
  demo,
}) => {
  const [api, path] = [demo.api("solo"), "/memories/plan.md"];
  await api.patch("/user/settings", { requireApproval: true });
  try {
    await api.post("/user/notes", { command: "create", path, file_text: "One\n" });
    await signIn(page, "solo", `${demo.url}/`);
    await page.getByRole("link", { name: "1 note waiting for your approval" }).click();
    await button(page, `Edit ${path}`).click();
    const [text, notes] = [page.getByLabel(`Text of ${path}`), page.getByRole("region", { name: "Notes" })];
    for (const [refused, why] of [
      [`One\n${fakeGitHubToken()}`, /GitHub token.*line 2/],
      ["word ".repeat(60_000), /256 KB/],
    ] as const) {
      await text.fill(refused);
      await button(page, "Save note").click();
      await expect(notes.getByRole("alert")).toContainText(why);
    }

    await text.fill("One\nMine\n");
    await api.post("/user/notes", { command: "insert", path, insert_line: 1, insert_text: "The agent's" });
    await button(page, "Save note").click();
    await expect(notes.locator("mark")).toHaveText("The agent's");
    await expect(text).toHaveValue("One\nMine\n");
    await expectAccessibleAtBothWidths(page);
    await text.fill("One\nMine\nThe agent's\n");
    await button(page, "Replace it with my text").click();
    await page.getByRole("link", { name: "Show all notes" }).click();
    await expect(notes).toContainText("Agents get all of it");
    expect((await api.post("/recall", { notes: true })).body.notes.files[0].shown).toEqual([
      "One",
      "Mine",
      "The agent's",
    ]);

    await api.patch("/user/settings", { preferences: false });
    await page.reload();
    await expect(notes.getByRole("listitem")).toHaveText([/Not in use: notes are off/]);
    await expect(button(page, `Edit ${path}`)).toHaveCount(0);
  } finally {
    await api.delete("/user/notes");
    await api.patch("/user/settings", { preferences: true, requireApproval: false });
  }
});

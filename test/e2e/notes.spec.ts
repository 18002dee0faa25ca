import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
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

import { expect } from "@playwright/test";
import { button, expectAccessible, expectAccessibleAtBothWidths, signIn, test } from "./demo.ts";

test("a file is previewed, then imported by keyboard at phone width", async ({ page, demo }) => {
  const owner = demo.as("org-owner");
  const repo = await owner.createRepository("acme", "imported");
  await owner.push(repo, { files: { "src/money.ts": "export const toCents = (amount) => amount * 100;\n" } });
  await page.setViewportSize({ width: 375, height: 800 });
  await signIn(page, "writer", `${demo.url}/repos/${repo}/export`);
  await page.getByRole("link", { name: "Import facts from a file" }).click();
  const choose = (text) =>
    page
      .getByLabel("File", { exact: true })
      .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  const table = "Learning;File\nAmounts are cents;src/money.ts\nJobs retry twice;src/jobs.ts\nTODO: tidy up;\n";

  await choose(`${table};src/money.ts\n`);
  await expect(page.getByRole("list", { name: "Errors" })).toContainText("Line 5The learning is empty");
  await choose(Buffer.from("Learning;File\nAsk Pawe\xB3 about the build;\n", "latin1"));
  await expect(page.getByText("Line 2 is not UTF-8")).toBeVisible();
  await page.getByLabel("Encoding").fill("cp1250");
  await button(page, "Preview").click();
  await expect(page.getByText("Encoding: windows-1250")).toBeVisible();
  await expect(page.getByRole("list", { name: "Records" })).toContainText("Ask Paweł about the build");
  await page.getByLabel("Encoding").clear();
  await choose(table);
  await expect(page.getByText("CodeRabbit learnings")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("2 to create, 1 of them to wait for approval");
  await expectAccessible(page);
  const stored = async () => (await demo.api("writer").get(`/repos/${repo}/facts`)).body.items;
  expect(await stored()).toEqual([]);

  await button(page, "Import 2 records").press("Enter");
  await expect(page.getByRole("status")).toContainText("2 created");
  await expect(page.getByRole("heading", { name: "Result" })).toBeFocused();
  expect(await stored()).toMatchObject([{ fact: "Amounts are cents", author: "writer" }]);

  const upload = async (origin) =>
    (
      await page.request.post(`${demo.url}/import/upload?repository=${repo}`, { headers: { origin }, data: table })
    ).status();
  expect(await upload("https://example.com")).toBe(403);
  await page.context().clearCookies();
  expect(await upload(demo.url)).toBe(401);
});

test("another repository's export goes to the page's repository, and the preview has every record", async ({
  page,
  demo,
}) => {
  const repo = await demo.as("org-owner").createRepository("acme", "destination");
  const scope = { type: "repository", repository: { owner: "acme", name: "shop" } };
  const lines = Array.from({ length: 120 }, (_, index) =>
    JSON.stringify({ type: "memory", version: 1, scope, fact: `Rule ${index + 1} applies`, citations: "said so" }),
  );
  await signIn(page, "writer", `${demo.url}/import?repository=${encodeURIComponent(repo)}`);
  const file = { name: "shop.jsonl", mimeType: "application/x-ndjson", buffer: Buffer.from(lines.join("\n")) };
  await page.getByLabel("File", { exact: true }).setInputFiles(file);
  await expect(page.getByText(`Destination: ${repo}`)).toBeVisible();
  await expect(page.getByRole("status")).toContainText(/120 to create.*records of acme\/shop/);
  const rows = page.getByRole("list", { name: "Records" }).getByRole("listitem");
  await expect(rows).toHaveCount(50);
  await expectAccessibleAtBothWidths(page);
  for (const _ of [1, 2]) await button(page, "Next").click();
  await expect(rows.last()).toContainText("Rule 120 applies");
  await page.getByLabel("Search records").fill("rule 77");
  await expect(rows).toHaveText([/Rule 77 applies/]);

  await page.getByLabel("Keep each record in the repository that it names").check();
  await button(page, "Preview").click();
  await expect(page.getByRole("status")).toContainText("They go to acme/shop");
  await page.getByLabel("Keep each record in the repository that it names").uncheck();
  await button(page, "Preview").click();
  await button(page, "Import 120 records").click();
  await expect(page.getByRole("status")).toContainText(`See them in ${repo}`);
  expect((await demo.api("writer").get(`/repos/${repo}/facts`)).body.items[0].fact).toBe("Rule 120 applies");
});

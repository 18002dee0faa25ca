import { expect } from "@playwright/test";
import { startModelServer } from "../support/model-server.ts";
import { button, expectAccessible, signIn, test } from "./demo.ts";

test("the operator picks a model and catches up, on pages that nobody else finds", async ({ page, demo }) => {
  const model = await startModelServer({ deployments: ["reviews-eu"] });
  try {
    await signIn(page, "enterprise-owner", `${demo.url}/`);
    await page.getByRole("link", { name: "This server" }).click();
    const [url, key] = [page.getByLabel("URL", { exact: true }), page.getByLabel("Key", { exact: true })];
    await url.fill(model.url);
    await key.fill("wrong");
    await button(page, "List models").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("refused the key");
    await expect(url).toHaveValue(model.url);

    await key.fill(model.key);
    await button(page, "List models").click();
    await page.getByRole("combobox", { name: "Model" }).selectOption("medium");
    await button(page, "Save").click();
    await expect(page.getByText(`Ibid uses medium at ${model.url}`)).toBeVisible();
    await expect(key).toHaveValue("");
    expect(await page.content()).not.toContain(model.key);
    await expectAccessible(page);

    // Another operator picks a model while this one enters the key again.
    await key.fill(model.key);
    await demo.api("enterprise-owner").put("/admin/model", { ...model.choice(), model: "large" });
    await button(page, "Save").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText(/Not saved.*from “medium” to “large”/);
    await expect(key).toHaveValue(model.key);
    await button(page, "Save").click();
    await expect(page.getByRole("status")).toHaveText("Saved.");
    await expect(page.getByText(`Ibid uses large at ${model.url}`)).toBeVisible();

    await page.getByLabel("Name", { exact: true }).fill("reviews-eu");
    await button(page, "Save").click();
    await expect(page.getByText(`Ibid uses reviews-eu at ${model.url}`)).toBeVisible();

    await button(page, "Turn off the model").click();
    await button(page, "Turn off").click();
    await expect(page.getByText("No model is chosen")).toBeVisible();
    await expect(url).toHaveValue("");
    await expect(page.getByRole("main").getByRole("alert")).toHaveCount(0);

    await page.getByRole("link", { name: "Installations" }).click();
    await button(page, "Catch up now").click();
    await expect(page.getByRole("status").filter({ hasText: "Asked." })).toBeVisible();
    await expect(page.getByRole("listitem").filter({ hasText: "globex" })).toContainText("caught up");
    await expectAccessible(page);
    await page.getByRole("link", { name: "Failing jobs" }).click();
    await expect(page.getByText("No job keeps failing")).toBeVisible();

    await page.context().clearCookies();
    await signIn(page, "org-owner", `${demo.url}/admin`);
    expect((await page.reload()).status()).toBe(404);
  } finally {
    await model.close();
  }
});

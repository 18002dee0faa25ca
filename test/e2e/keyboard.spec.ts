import { expect } from "@playwright/test";
import { button, signIn, test } from "./demo.ts";

const MAX_STOPS = 400;

/** What has the focus, and what is wrong with how it shows. Null once the focus has left the page. */
function describeFocus() {
  const element = document.activeElement as HTMLAnchorElement;
  if (element === document.body) return null;
  const { outlineStyle, outlineWidth } = getComputedStyle(element);
  const boxes = [...element.getClientRects()];
  const isUncovered = boxes.some(({ left, top, width, height }) =>
    [0.1, 0.5, 0.9].some((part) => element.contains(document.elementFromPoint(left + width / 2, top + height * part))),
  );
  const hasRing = outlineStyle !== "none" && Number.parseFloat(outlineWidth) > 0;
  const isPage = element.origin === location.origin && !element.hasAttribute("download");
  // The first link to a repository or a fact leads to a further navigation.
  const leadsOn = element.closest("nav") || /^\/repos\/acme\/shop(\/facts\/[^/]+(\/edit)?)?$/.test(element.pathname);
  return {
    html: element.outerHTML.slice(0, 150),
    fault: (!hasRing && "no focus ring") || (!isUncovered && "out of sight"),
    path: isPage && leadsOn ? element.pathname : undefined,
    opensDialog: element.matches("button:has(+ dialog)"),
  };
}

/** Tabs once round the page, opens and closes its first dialog, and returns the pages that it links to. */
async function tour(page) {
  const stops = [];
  let hasAsked = false;
  // From wherever the focus is to the end, and then from the top.
  for (let rounds = 0; rounds < 2; ) {
    await page.keyboard.press("Tab");
    const stop = await page.evaluate(describeFocus);
    if (stop) stops.push(stop);
    else rounds++;
    if (stops.length > MAX_STOPS) throw new Error(`The focus is trapped on ${page.url()}, near ${stop.html}`);
    if (rounds === 1 && stop && (await page.evaluate(() => document.activeElement.matches("header nav > :last-child"))))
      break;
    if (!stop?.opensDialog || hasAsked) continue;
    hasAsked = true;
    await page.keyboard.press("Enter");
    await expect(page.locator("dialog[open] :focus")).toBeVisible();
    await page.keyboard.press("Escape");
    expect((await page.evaluate(describeFocus))?.html).toBe(stop.html);
  }
  expect
    .soft(
      stops.filter(({ fault }) => fault).map(({ fault, html }) => `${fault}: ${html}`),
      page.url(),
    )
    .toEqual([]);
  return stops.flatMap(({ path }) => path ?? []);
}

async function tabUntil(page, isThere, key = "Tab") {
  for (let presses = 0; !(await isThere()); presses++) {
    if (presses > MAX_STOPS) throw new Error(`Tab does not reach it on ${page.url()}`);
    await page.keyboard.press(key);
  }
}

async function tabTo(page, locator, key?) {
  await expect(locator).toBeVisible();
  await tabUntil(page, () => locator.evaluate((element) => element === document.activeElement), key);
}

async function expectFocusShown(page) {
  await expect.poll(() => page.evaluate(describeFocus)).toMatchObject({ html: expect.any(String) });
  await expect(page.locator(":focus-visible")).toBeVisible();
}

/** One fact stands for all, and one organization's console for the others. */
const kindOf = (path) => path.replace(/\/facts\/[^/]+/, "/facts/ID").replace(/^\/orgs\/[^/]+/, "/orgs/ORG");

const roles = {
  reader: ["/settings/audit"],
  writer: ["/repos/acme/shop/suggestions", "/repos/acme/shop/facts/ID/edit"],
  "repo-admin": ["/repos/acme/shop/settings/audit"],
  "org-owner": ["/orgs/ORG/policy"],
  "enterprise-owner": ["/admin/jobs", expect.stringMatching(/^\/enterprises\/.*\/policy$/)],
};

for (const [role, expected] of Object.entries(roles)) {
  test(`${role} reaches every page and control with the keyboard`, async ({ demo, page }) => {
    test.slow();
    await signIn(page, role, `${demo.url}/`);
    const visited = new Set(["/"]);
    const pathname = () => new URL(page.url()).pathname;
    async function walk(from) {
      for (const path of await tour(page)) {
        if (visited.has(kindOf(path))) continue;
        visited.add(kindOf(path));
        // The browser's own Back, unless the navigation here has the link too.
        while (pathname() !== from && (await page.locator(`nav a[href="${path}"]`).count()) === 0) {
          await page.goBack();
          await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "false");
        }
        await tabUntil(page, async () => (await page.evaluate(describeFocus))?.path === path);
        await page.keyboard.press("Enter");
        await page.waitForURL((url) => url.pathname === path);
        await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
        await expectFocusShown(page);
        await walk(path);
      }
    }
    await walk("/");
    expect([...visited]).toEqual(expect.arrayContaining(expected));
  });
}

test("the focus outlasts actions, dialogs and a select that navigates", async ({ demo, page }) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await signIn(page, "writer", `${demo.url}/repos/acme/shop`);
  await press("Tab");
  await expect(page.getByRole("link", { name: "Skip to content" })).toBeInViewport();
  await press("Enter");
  await expect(page.getByRole("main")).toBeFocused();
  const sort = page.getByLabel("Sort");
  await tabTo(page, sort);
  for (const order of ["use", "age"]) {
    await press("ArrowDown");
    await page.waitForURL(new RegExp(`sort=${order}`));
    await expect(sort).toBeFocused();
  }
  await press("ArrowUp", "ArrowUp");
  await page.waitForURL((url) => url.search === "");

  await page.goto(`${demo.url}/settings`);
  await tabTo(page, page.getByLabel("Ask me to approve each store"));
  await press("Space");
  await expect(page.getByText("Not saved yet")).toBeVisible();
  await press("Space");
  await expect(page.getByText("Not saved yet")).toHaveCount(0);
  await tabTo(page, page.getByLabel("Name", { exact: true }));
  await page.keyboard.type("By keyboard");
  await tabTo(page, button(page, "Create token"));
  await press("Enter");
  await expect(page.getByText("Copy your token now")).toBeVisible();
  await expect(button(page, "Create token")).toBeFocused();
  await tabTo(page, button(page.getByRole("listitem").filter({ hasText: "By keyboard" }), "Revoke"), "Shift+Tab");
  await press("Space", "Tab", "Enter");
  await expect(page.getByText("Copy your token now")).toHaveCount(0);
  await expect(page.locator("#tokens :focus-visible")).toBeVisible();
});

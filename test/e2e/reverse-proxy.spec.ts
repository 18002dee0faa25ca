import { expect, test } from "@playwright/test";
import { freePort, issueCertificate, startReverseProxy } from "../support/network.ts";
import { prepareServed } from "../support/served.ts";
import { button, signInByHand } from "./demo.ts";

test.use({ ignoreHTTPSErrors: true });

test("behind a proxy that terminates TLS, a person signs in, saves and signs out", async ({ page, context }) => {
  const port = await freePort();
  const served = await prepareServed();
  const proxy = await startReverseProxy(
    issueCertificate(served.folder, ["localhost"]),
    () => `http://127.0.0.1:${port}`,
  );
  const url = `https://localhost:${proxy.port}`;
  const sessionCookies = async () => (await context.cookies()).filter(({ name }) => name.includes("session-token"));
  try {
    served.settings.IBID_PUBLIC_URL = url;
    await served.start([], port);
    await signInByHand(page, "writer", `${url}/settings`);
    expect(await sessionCookies()).toMatchObject([{ name: "__Secure-next-auth.session-token", httpOnly: true }]);
    expect((await context.cookies(url)).filter(({ secure }) => !secure)).toEqual([]);

    await page.getByLabel("Ask me to approve each store").check();
    await button(page, "Save settings").click();
    await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
    await page.reload();
    await expect(page.getByLabel("Ask me to approve each store")).toBeChecked();

    await button(page, "Sign out").click();
    await page.waitForURL(`${url}/sign-in`);
    expect(await sessionCookies()).toEqual([]);
  } finally {
    proxy.close();
    await served.close();
  }
});

import { afterEach, expect, test, vi } from "vitest";
import { manifestAccess } from "../../lib/base/app-access.ts";
import { sessionCookie } from "../support/session.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ pages: true });
afterEach(() => {
  vi.restoreAllMocks();
});

const cookiesOf = (response) => response.headers.getSetCookie().map((line) => line.split(";")[0]);

/** The requests of a browser. `change` edits the query that GitHub sends it back with. */
async function signIn(login, change = (_query) => {}) {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  const post = (url, fields, cookie = "") =>
    fetch(url, { method: "POST", headers: { cookie }, body: new URLSearchParams(fields), redirect: "manual" });
  const csrf = await fetch(`${stack.url}/api/auth/csrf`);
  const fields = { ...(await csrf.json()), json: "true" };
  const begun = await post(`${stack.url}/api/auth/signin/github`, fields, cookiesOf(csrf).join("; "));
  const authorize = new URL((await begun.json()).url);
  const callback = new URL((await post(authorize, { login })).headers.get("location"));
  const code = callback.searchParams.get("code");
  change(callback.searchParams);
  const ended = await fetch(callback, { headers: { cookie: cookiesOf(begun).join("; ") }, redirect: "manual" });
  const logged = log.mock.calls.join("\n");
  for (const secret of [code, stack.sandbox.app.clientSecret, "ghu_"]) expect(logged).not.toContain(secret);
  return { authorize, logged, isSignedIn: cookiesOf(ended).some((cookie) => cookie.includes("session-token=")) };
}

test("sign-in uses PKCE and the global fetch, with or without iss", async () => {
  const fetched = vi.spyOn(globalThis, "fetch");
  const { authorize, isSignedIn } = await signIn("writer");
  expect([authorize.searchParams.get("code_challenge_method"), isSignedIn]).toEqual(["S256", true]);
  const sentTo = (url) => fetched.mock.calls.find(([target]) => `${target}` === url)[1];
  expect(sentTo(`${stack.sandbox.url}/login/oauth/access_token`).body.has("code_verifier")).toBe(true);
  expect(sentTo(`${stack.sandbox.apiUrl}/user`).headers["x-github-api-version"]).toBe("2022-11-28");
  expect((await signIn("writer", (query) => query.delete("iss"))).isSignedIn).toBe(true);
});

test.each([
  ["state", "another", /state is not that of the sign-in/],
  ["iss", "https://other.example.com/login/oauth", /iss is not .*GITHUB_URL/],
  ["code", "wrong", /access_token answered 200: bad_verification_code/],
  ["error", "application_suspended\nforged line", /application_suspended forged line/],
])("a callback with a wrong %s is refused, and the log says why", async (name, value, cause) => {
  const outcome = await signIn("writer", (query) => query.set(name, value));
  expect(outcome).toMatchObject({ isSignedIn: false, logged: expect.stringMatching(cause) });
});

test.each([
  [/GET \/user$/, /\/user answered 500/],
  [/GET \/user\/installations/, /GitHub answered 500/],
])("a failure of %s is logged", async (match, cause) => {
  stack.sandbox.faults.set({ kind: "failing", match });
  expect(await signIn("writer")).toMatchObject({ isSignedIn: false, logged: expect.stringMatching(cause) });
});

test("a TLS error is logged by its code", async () => {
  const { fetch: real } = globalThis;
  const cause = Object.assign(new Error("self-signed certificate"), { code: "SELF_SIGNED_CERT_IN_CHAIN" });
  vi.spyOn(globalThis, "fetch").mockImplementation((url, init) =>
    `${url}`.endsWith("/access_token") ? Promise.reject(new TypeError("fetch failed", { cause })) : real(url, init),
  );
  expect((await signIn("writer")).logged).toContain("access_token did not answer: SELF_SIGNED_CERT_IN_CHAIN");
});

test("/admin names what the App lacks, and only that panel fails with GitHub", async () => {
  const cookie = await sessionCookie(stack.context, stack.sandbox.users["enterprise-owner"]);
  const page = async () => (await fetch(`${stack.url}/admin`, { headers: { cookie } })).text();
  stack.sandbox.admin.changeApp({ events: manifestAccess.events.filter((event) => event !== "merge_group") });
  expect(await page()).toContain("<code>merge_group</code>");
  stack.sandbox.faults.set({ kind: "failing" });
  const failing = await page();
  expect(failing).toContain("permissions could not be read. GitHub answered 500");
  expect(failing).toContain("No model is chosen");
});

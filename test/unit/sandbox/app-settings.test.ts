import { createHash, randomBytes } from "node:crypto";
import { afterEach, beforeEach, expect, test } from "vitest";
import { manifestAccess } from "../../../lib/base/app-access.ts";
import { namesOf, type Rig, startRig, statusOf, withToken } from "./rig.ts";

let rig: Rig;
beforeEach(async () => {
  rig = await startRig();
});
afterEach(() => rig.close());

const post = (path: string, fields: Record<string, string>) =>
  fetch(rig.sandbox.url + path, { method: "POST", body: new URLSearchParams(fields), redirect: "manual" });

function create(fields: object) {
  const url = rig.appUrl;
  const manifest = JSON.stringify({ url, hook_attributes: { url }, redirect_url: url, ...fields });
  return post("/organizations/acme/settings/apps/create", { manifest });
}

const authorize = (login: string, query = "") =>
  post(`/login/oauth/authorize?client_id=${rig.sandbox.app.clientId}&${query}`, { login });

async function thoseWho(logins: string[], attempt: (login: string) => Promise<Response>) {
  const statuses = await Promise.all(logins.map(async (login) => (await attempt(login)).status));
  return logins.filter((_, index) => statuses[index] === 302);
}

test("the ready-made App has Ibid's manifest, and a registered one has only its own", async () => {
  expect((await rig.app.request("GET", "/app")).body).toMatchObject(manifestAccess);
  const { repo, head } = await rig.newPull();
  const permissions = { metadata: "read", pull_requests: "read" };
  await create({ default_permissions: permissions, default_events: ["pull_request"] });
  expect(namesOf(await rig.webhooksOf(() => rig.sandbox.admin.install("acme")))).toEqual(["installation.created"]);
  const { body: app } = await rig.app.request("GET", "/app");
  expect([app.permissions, app.events]).toEqual([permissions, ["pull_request"]]);

  const token = await rig.installationToken("acme");
  expect(await statusOf(withToken(rig.sandbox, token), `GET /repos/${repo}/pulls/1`)).toBe(200);
  for (const [method, path, accepted] of [
    ["POST", `/repos/${repo}/issues/1/comments`, "issues=write; pull_requests=write"],
    ["GET", `/repos/${repo}/commits/${head}/check-runs`, "checks=read"],
    ["GET", `/repos/${repo}/git/ref/heads/main`, "contents=read"],
    ["GET", "/orgs/acme/members?role=admin", "members=read"],
  ]) {
    const response = await fetch(rig.sandbox.apiUrl + path, { method, headers: { authorization: `token ${token}` } });
    expect([response.status, response.headers.get("x-accepted-github-permissions")]).toEqual([403, accepted]);
    expect((await response.json()).message).toBe("Resource not accessible by integration");
  }
  await expect((await rig.localGit(repo, token))("fetch")).rejects.toThrow(/403/);
  const push = () => rig.writer.push(repo, { branch: "topic/one", files: { "b.txt": "b\n" } });
  expect(namesOf(await rig.webhooksOf(push))).toEqual(["pull_request.synchronize"]);
  expect(await (await create({ default_events: ["push"] })).text()).toContain("not supported by permissions: push");
});

test("a new permission, and its events, wait for the installation to accept it", async () => {
  const { admin } = rig.sandbox;
  const repo = await rig.newRepository();
  const bot = withToken(rig.sandbox, await rig.installationToken("acme"));
  const observe = async (file: string) => [
    await statusOf(bot, `GET /repos/${repo}/git/ref/heads/main`),
    ...namesOf(await rig.webhooksOf(() => admin.commit("writer", repo, { files: { [file]: "a\n" } }))),
  ];
  admin.changeApp({ permissions: { metadata: "read" }, events: [] });
  expect(await observe("one")).toEqual([403]);
  admin.changeApp(manifestAccess);
  expect(await observe("two")).toEqual([403]);
  const accepted = await rig.webhooksOf(() => admin.acceptPermissions("acme"));
  expect(namesOf(accepted)).toEqual(["installation.new_permissions_accepted"]);
  expect(await observe("three")).toEqual([200, "push"]);
});

test("a private App is for its owner, and a managed user can make no other", async () => {
  const { admin } = rig.sandbox;
  const repo = await rig.newRepository();
  await rig.owner.request("PUT", `/repos/${repo}/collaborators/solo`, { permission: "push" });
  await rig.owner.request("PUT", "/orgs/acme-labs/memberships/globex-owner", { role: "member" });
  const people = ["reader", "globex-owner", "solo"];
  const install = (login: string) => post("/apps/ibid/installations", { login });
  const reach = async () => [
    await thoseWho(people, authorize),
    await thoseWho(["acme", "acme-labs", "globex", "solo"], install),
  ];
  expect(await reach()).toEqual([people, ["acme", "acme-labs", "globex", "solo"]]);

  admin.setManagedAccounts(["acme"]);
  expect(await (await create({ public: true })).text()).toContain("cannot make a public App");
  await create({ public: false });
  expect(await reach()).toEqual([["reader"], ["acme"]]);
  await expect(admin.install("globex")).rejects.toThrow(/private/);
  admin.transferApp("acme-corp");
  expect(await reach()).toEqual([people.slice(0, 2), ["acme", "acme-labs"]]);
  admin.transferApp("solo");
  expect(await reach()).toEqual([["solo"], ["solo"]]);
});

test("OAuth sends iss, and gives a token only for the verifier of the challenge", async () => {
  const verifier = randomBytes(32).toString("base64url");
  const challenge = `code_challenge=${createHash("sha256").update(verifier).digest("base64url")}`;
  expect((await authorize("writer", `${challenge}&code_challenge_method=plain`)).status).toBe(400);
  async function redeem(fields: Record<string, string>) {
    const { headers } = await authorize("writer", `${challenge}&code_challenge_method=S256`);
    const { code = "", iss } = Object.fromEntries(new URL(headers.get("location") ?? "").searchParams);
    expect(iss).toBe(`${rig.sandbox.url}/login/oauth`);
    const { clientId: client_id, clientSecret: client_secret } = rig.sandbox.app;
    return (await post("/login/oauth/access_token", { client_id, client_secret, code, ...fields })).json();
  }
  expect(await redeem({})).toEqual({ error: "bad_verification_code" });
  expect(await redeem({ code_verifier: `${verifier}x` })).toEqual({ error: "bad_verification_code" });
  expect(await redeem({ code_verifier: verifier })).toHaveProperty("access_token");
});

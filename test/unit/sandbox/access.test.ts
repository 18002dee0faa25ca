import { generateKeyPairSync } from "node:crypto";
import { ProbotOctokit } from "probot";
import { expect, test } from "vitest";
import { fetchFrom } from "../../../lib/github/client.ts";
import { appJwt, statusOf, withToken } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox, app, owner, writer, reader } = rig;
const repo = await rig.newRepository();
const bot = withToken(sandbox, await rig.installationToken("acme"));

test("only a current JWT signed with the App's key is the App", async () => {
  const otherKey = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({
    type: "pkcs1",
    format: "pem",
  });
  expect((await app.request("GET", "/app")).body.slug).toBe(sandbox.app.slug);
  for (const token of [appJwt(sandbox, -1), appJwt(sandbox, 60, otherKey.toString()), "wrong"]) {
    expect(await statusOf(withToken(sandbox, token), "GET /app")).toBe(401);
  }
  expect(await statusOf(writer, "GET /app/installations")).toBe(401);
});

test("Octokit signs in as an installation and follows pages", async () => {
  const { id: installationId } = (await app.request("GET", `/repos/${repo}/installation`)).body;
  const auth = { appId: sandbox.app.id, privateKey: sandbox.app.privateKey, installationId };
  const request = { fetch: fetchFrom(sandbox.apiUrl) };
  const octokit = new ProbotOctokit({ baseUrl: sandbox.apiUrl, auth, request, throttle: { enabled: false } });
  const second = await owner.createRepository("acme", "second");
  const listed = await octokit.paginate("GET /installation/repositories", { per_page: 1 });
  expect(listed.map(({ full_name }) => full_name)).toEqual([repo, second]);
});

test("an installation token reads only its own repositories, in git too, and never pushes", async () => {
  const other = await rig.newRepository();
  const { id } = (await owner.request("GET", `/repos/${repo}`)).body;
  const narrow = await rig.installationToken("acme", { repository_ids: [id] });
  expect(await statusOf(withToken(sandbox, narrow), `GET /repositories/${id}`)).toBe(200);
  expect(await statusOf(withToken(sandbox, narrow), `GET /repos/${other}`)).toBe(404);
  expect(await (await rig.localGit(repo, narrow))("ls-remote")).toContain("refs/heads/main");
  await expect((await rig.localGit(other, narrow))("ls-remote")).rejects.toThrow("not found");
  await expect(bot.push(repo, { files: { b: "" } })).rejects.toThrow("403");

  const foreign = withToken(sandbox, await rig.installationToken("globex"));
  expect(await statusOf(foreign, `GET /repos/${other}`)).toBe(404);
  await owner.request("PATCH", `/repos/${other}`, { private: false });
  expect(await statusOf(foreign, `GET /repos/${other}`)).toBe(200);
  expect(await statusOf(foreign, `POST /repos/${other}/check-runs`)).toBe(403);
});

test("a collaborator call changes what a user may do", async () => {
  const changed = await rig.newRepository();
  const path = `/repos/${changed}/collaborators/reader`;
  await expect(reader.push(changed, { files: { b: "" } })).rejects.toThrow("403");
  expect(await statusOf(writer, `PUT ${path}`)).toBe(403);

  const [edited] = await rig.webhooksOf(() => owner.request("PUT", path, { permission: "maintain" }));
  expect(edited).toMatchObject({ name: "member.edited", payload: { member: { login: "reader" } } });
  expect((await bot.request("GET", `${path}/permission`)).body).toMatchObject({
    permission: "write",
    user: { id: sandbox.users.reader?.id },
  });
  await reader.push(changed, { files: { b: "" } });

  await owner.request("DELETE", path);
  expect(await statusOf(bot, `GET ${path}`)).toBe(404);
  expect(await statusOf(reader, `GET /repos/${changed}`)).toBe(404);
  expect(await statusOf(reader, `GET /repos/${repo}`)).toBe(200);
});

test("an answer's ETag holds until the answer changes", async () => {
  const path = `/repos/${await owner.createRepository("acme", "tagged")}/collaborators/reader`;
  const authorization = `token ${sandbox.users.writer?.token}`;
  const ask = (etag: string) =>
    fetch(`${sandbox.apiUrl}${path}/permission`, { headers: { authorization, "if-none-match": etag } });
  const etag = (await ask('"none"')).headers.get("etag") ?? "";
  expect((await ask(etag)).status).toBe(304);
  await owner.request("DELETE", path);
  expect((await ask(etag)).status).toBe(200);
});

test("memberships tell owners from members, and only to insiders", async () => {
  expect((await bot.request("GET", "/orgs/acme/memberships/org-owner")).body.role).toBe("admin");
  expect((await bot.request("GET", "/orgs/acme/memberships/writer")).body.role).toBe("member");
  expect(await statusOf(bot, "GET /orgs/acme/memberships/solo")).toBe(404);
  expect(await statusOf(bot, "GET /orgs/globex/memberships/two-orgs")).toBe(404);
});

test("a user's installations are those of their accounts and of the repositories they were added to", async () => {
  const solo = sandbox.as("solo");
  const installations = async () => (await solo.request("GET", "/user/installations")).body.installations;
  expect(await installations()).toMatchObject([{ account: { login: "solo" } }]);
  await owner.request("PUT", `/repos/${repo}/collaborators/solo`, { permission: "pull" });
  const [acme] = await installations();
  expect((await solo.request("GET", `/user/installations/${acme.id}/repositories`)).body.repositories).toMatchObject([
    { full_name: repo, permissions: { pull: true, push: false } },
  ]);
});

test("a suspended or deleted installation gets no access and no webhooks", async () => {
  const lab = await owner.createRepository("acme-labs", "lab");
  const path = `/app/installations/${(await app.request("GET", `/repos/${lab}/installation`)).body.id}`;
  const labBot = withToken(sandbox, await rig.installationToken("acme-labs"));
  const events = await rig.webhooksOf(async () => {
    await app.request("PUT", `${path}/suspended`);
    await owner.push(lab, { files: { a: "" } });
    expect(await statusOf(app, `POST ${path}/access_tokens`)).toBe(403);
    expect(await statusOf(labBot, `GET /repos/${lab}`)).toBe(403);
    await app.request("DELETE", `${path}/suspended`);
    expect(await statusOf(labBot, `GET /repos/${lab}`)).toBe(200);
    await app.request("DELETE", path);
    expect(await statusOf(labBot, `GET /repos/${lab}`)).toBe(401);
    await app.request("POST", "/app/installations", { account: "acme-labs" });
  });
  expect(events.map(({ payload }) => payload.action)).toEqual(["suspend", "unsuspend", "deleted", "created"]);
});

test("an old name redirects until it is reused", async () => {
  const old = await owner.createRepository("acme", "old");
  const [renamed] = await rig.webhooksOf(() => owner.request("PATCH", `/repos/${old}`, { name: "new" }));
  expect(renamed?.payload.changes).toEqual({ repository: { name: { from: "old" } } });
  expect((await owner.request("GET", `/repos/${old}`)).body.name).toBe("new");
  expect(await statusOf(sandbox.as("globex-owner"), `GET /repos/${old}`)).toBe(404);
  await owner.createRepository("acme", "old");
  await owner.request("DELETE", `/repos/${old}`);
  expect(await statusOf(owner, `GET /repos/${old}`)).toBe(404);
});

test("OAuth gives one token for a code, to the App's own address and secret only", async () => {
  const { clientId: client_id, clientSecret } = sandbox.app;
  const post = (path: string, fields: Record<string, string>) =>
    fetch(`${sandbox.url}/login/oauth/${path}`, {
      method: "POST",
      body: new URLSearchParams(fields),
      redirect: "manual",
    });
  const authorize = (redirect_uri: string) =>
    post(`authorize?${new URLSearchParams({ client_id, redirect_uri, state: "s" })}`, { login: "writer" });
  expect((await authorize(`${rig.appUrl}@example.invalid/`)).status).toBe(400);

  const back = new URL((await authorize(`${rig.appUrl}/callback`)).headers.get("location") ?? "").searchParams;
  const exchange = async (client_secret: string) =>
    (await post("access_token", { client_id, client_secret, code: back.get("code") ?? "" })).json();
  expect(back.get("state")).toBe("s");
  expect(await exchange("wrong")).toEqual({ error: "incorrect_client_credentials" });
  const { access_token } = await exchange(clientSecret);
  expect((await withToken(sandbox, access_token).request("GET", "/user")).body.login).toBe("writer");
  expect(await exchange(clientSecret)).toEqual({ error: "bad_verification_code" });
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { apiClient } from "../support/http.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ variables: { IBID_ENTERPRISE_OWNERS: "acme-corp:reader" } });

const ACME_CORP = { id: 301, slug: "acme-corp", owners: ["enterprise-owner"] };
const statusOf = async (login, path) => (await stack.api(login).get(path)).status;
const aMinutePasses = () => stack.advanceDays(1 / 1440);
const idOf = async (repo) => (await stack.github("org-owner").request("GET", `/repos/${repo}`)).body.id;

beforeEach(stack.resetPolicy);

test("uninstalling, suspending or removing a repository ends access and the cached code, and undoing it loses nothing", async () => {
  const [repo, { admin }, github] = [await stack.repository(), stack.sandbox, stack.github("org-owner")];
  await stack.store(repo, TIMEOUT_FACT);
  await stack.policy("acme", { facts: "selected", selectedRepositories: [repo.split("/")[1]] });
  const machine = apiClient(
    stack.url,
    (await stack.api("repo-admin").post(`/repos/${repo}/tokens`, { name: "CI" })).body.token,
  );
  const id = await idOf(repo);
  const select = async (method) => {
    const { installationId } = await stack.context.db.account.findFirst({ where: { login: "acme" } });
    await github.request(method, `/user/installations/${installationId}/repositories/${id}`);
  };
  const mirror = join(stack.dataDir, "mirrors", `${id}.git`);
  for (const [end, resume] of [
    [() => admin.uninstall("acme"), () => admin.install("acme")],
    [() => admin.suspend("acme"), () => admin.unsuspend("acme")],
    [() => select("DELETE"), () => select("PUT")],
  ]) {
    await stack.settled();
    expect(existsSync(mirror)).toBe(true);
    await end();
    for (const api of [stack.api("writer"), machine])
      expect((await api.post("/recall", { repository: repo })).status).toBe(404);
    await stack.settled();
    expect([existsSync(mirror), (await stack.api("org-owner").get("/orgs/acme/facts")).body.items ?? []]).toEqual([
      false,
      [],
    ]);
    await resume();
    await stack.settled();
    expect((await stack.recall(repo)).facts).toMatchObject([{ verification: "verified" }]);
  }
});

test("a transferred repository keeps its facts, takes its new owner's policy, and leaves its machine tokens behind", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT);
  const name = repo.split("/")[1];
  await stack.policy("acme", { selectedRepositories: [name] });
  await stack.policy("globex", { facts: "selected" });
  const machine = apiClient(
    stack.url,
    (await stack.api("repo-admin").post(`/repos/${repo}/tokens`, { name: "CI" })).body.token,
  );
  await stack.github("org-owner").request("PUT", `/repos/${repo}/collaborators/two-orgs`, { permission: "admin" });
  await stack.github("two-orgs").request("POST", `/repos/${repo}/transfer`, { new_owner: "globex" });
  await stack.settled();

  const [moved, api] = [`globex/${name}`, stack.api("globex-owner")];
  for (const path of [repo, moved]) expect(await statusOf("writer", `/repos/${path}/facts`)).toBe(404);
  expect((await machine.post("/recall", { repository: moved })).status).toBe(401);
  expect((await api.get(`/status?repository=${moved}`)).body.facts.blockedBy).toBe("organization");
  expect((await api.get("/orgs/globex/facts")).body.items).toMatchObject([{ repository: moved }]);
  expect((await api.get(`/repos/${moved}/audit`)).body.items).toEqual([]);
  expect(JSON.stringify((await stack.api("org-owner").get("/orgs/acme/facts")).body)).not.toContain(name);
});

test("a renamed organization keeps its facts, policy and preferences", async () => {
  const repo = await stack.repository(undefined, { owner: "globex" });
  const api = stack.api("globex-owner");
  await stack.policy("globex", { preferences: "enabled" });
  await stack.store(repo, TIMEOUT_FACT, "globex-owner");
  await api.post("/user/preferences", { fact: "Be brief", citations: "so" });
  await stack.sandbox.admin.renameAccount("globex", "initech");
  await stack.settled();
  expect((await api.post("/recall", { repository: repo.replace("globex", "initech") })).body).toMatchObject({
    facts: [{ verification: "verified" }],
    preferences: [{ billingEntity: { login: "initech" } }],
  });
  expect([
    await statusOf("globex-owner", "/orgs/initech/policy"),
    await statusOf("globex-owner", "/orgs/globex/policy"),
  ]).toEqual([200, 404]);
  await stack.sandbox.admin.renameAccount("initech", "globex");
  await stack.settled();
});

test("someone who leaves an organization loses it from that event, and it keeps the preferences that it owns", async () => {
  const repo = await stack.repository();
  const api = stack.api("repo-admin");
  await stack.policy("acme", { preferences: "enabled" });
  await api.post("/user/preferences", { fact: "Be brief", citations: "so" });
  expect((await api.post("/recall", { repository: repo })).body.preferences).toHaveLength(1);
  await stack.github("org-owner").request("DELETE", "/orgs/acme/memberships/repo-admin");
  expect([
    await statusOf("repo-admin", `/repos/${repo}/facts`),
    await statusOf("repo-admin", "/orgs/acme/policy"),
  ]).toEqual([404, 404]);
  expect((await api.post("/recall", {})).body.preferences).toEqual([]);
  expect((await api.get("/user/preferences")).body.items).toHaveLength(1);
  expect((await stack.api("org-owner").get("/orgs/acme/preferences?user=repo-admin")).body.items).toHaveLength(1);
});

test("the operator's list of enterprise owners counts only where GitHub does not tell, and never while it fails", async () => {
  const statuses = () =>
    Promise.all(["enterprise-owner", "reader"].map((login) => statusOf(login, "/enterprises/acme-corp/policy")));
  expect(await statuses()).toEqual([200, 403]);
  stack.sandbox.admin.hideEnterpriseOwners(true);
  aMinutePasses();
  expect(await statuses()).toEqual([403, 200]);
  stack.sandbox.admin.hideEnterpriseOwners(false);
  stack.sandbox.faults.set({ kind: "rate-limited", match: /graphql/ });
  aMinutePasses();
  expect(await statuses()).toEqual([503, 503]);
});

test("an organization that moves to another enterprise gives its new owners nothing of the old one", async () => {
  const github = stack.github("org-owner");
  const repo = await github.createRepository("acme-labs", "moving");
  await stack.chooseEntity("org-owner", "acme");
  await stack.store(repo, { fact: "Labs fact", citations: "so" }, "org-owner");
  const seenBy = async (login, slug) =>
    JSON.stringify((await stack.api(login).get(`/enterprises/${slug}/facts`)).body).includes("Labs fact");
  expect(await seenBy("enterprise-owner", "acme-corp")).toBe(true);

  stack.sandbox.admin.setEnterprise("acme-labs", { id: 303, slug: "rival", owners: ["solo"] });
  aMinutePasses();
  expect([
    await statusOf("solo", "/enterprises/acme-corp/policy"),
    await seenBy("enterprise-owner", "acme-corp"),
  ]).toEqual([404, false]);
  await github.push(repo, { files: { "a.txt": "a\n" } });
  expect([await seenBy("solo", "rival"), await seenBy("enterprise-owner", "acme-corp")]).toEqual([true, false]);
  expect(await statusOf("enterprise-owner", "/enterprises/acme-corp/policy")).toBe(200);

  // An event without the field unlinks nothing. GitHub's naming no owners any more does.
  await stack.api("solo").patch("/enterprises/rival/policy", { facts: "none" });
  const blockedBy = async () => (await stack.api("org-owner").get(`/status?repository=${repo}`)).body.facts.blockedBy;
  stack.sandbox.admin.setEnterprise("acme-labs", null);
  await github.push(repo, { files: { "a.txt": "b\n" } });
  expect(await blockedBy()).toBe("enterprise");
  aMinutePasses();
  expect([await statusOf("solo", "/enterprises/rival/policy"), await blockedBy()]).toEqual([404, null]);
  stack.sandbox.admin.setEnterprise("acme-labs", ACME_CORP);
});

test("revoking the App's authorization ends a person's tokens", async () => {
  expect(await statusOf("two-orgs", "/user/settings")).toBe(200);
  await stack.sandbox.admin.revokeAuthorization("two-orgs");
  await stack.settled();
  expect([await statusOf("two-orgs", "/user/settings"), await statusOf("writer", "/user/settings")]).toEqual([
    401, 200,
  ]);
});

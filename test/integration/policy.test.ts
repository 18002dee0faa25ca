import { randomUUID } from "node:crypto";
import { beforeEach, expect, test } from "vitest";
import { purgeExpired } from "../../lib/operations/system/purge-expired.ts";
import { apiClient } from "../support/http.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const QUOTED = { fact: "Releases are on Mondays", citations: 'User input: "Mondays"' };
const nameOf = (repo) => repo.split("/")[1];
const status = async (login, repo = "") => (await stack.api(login).get(`/status?repository=${repo}`)).body;
const daysLeft = ({ expiresAt }) => Math.round((Date.parse(expiresAt) - stack.context.clock.now()) / 86_400_000);
const upvote = (id) => stack.api("writer").post(`/memories/${id}/votes`, { direction: "upvote" });

beforeEach(stack.resetPolicy);

test("each level stops storing and recall of facts from the next request, on every way in, and deletes nothing", async () => {
  const repo = await stack.repository();
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  const machine = apiClient(
    stack.url,
    (await stack.api("repo-admin").post(`/repos/${repo}/tokens`, { name: "CI" })).body.token,
  );
  const switches = [
    ["repository", repo, { facts: false }, { facts: true }],
    ["organization", "acme", { facts: "selected" }, { selectedRepositories: [nameOf(repo)] }],
    ["enterprise", "acme-corp", { facts: "selected" }, { selectedOrganizations: ["ACME"] }],
  ];
  for (const [level, name, off] of switches) {
    await stack.policy(name, off);
    for (const api of [stack.api("writer"), machine]) {
      const refusal = { status: 403, code: "policy_blocked", blockedBy: level, detail: expect.stringContaining(name) };
      expect((await api.post(`/repos/${repo}/facts`, QUOTED)).body).toMatchObject(refusal);
      expect((await api.post(`/memories/${id}/votes`, { direction: "upvote" })).body).toMatchObject(refusal);
      const recalled = (await api.post("/recall", { repository: repo })).body;
      expect(recalled).toMatchObject({
        facts: [],
        text: "",
        omitted: 0,
        status: { facts: { allowed: false, blockedBy: level } },
      });
    }
  }
  const number = await stack.pull(repo, { "src/http.ts": "export const API_TIMEOUT = 30;\n" });
  await stack.github("writer").issueComment(repo, number, "/ibid remember Releases are on Mondays");
  expect(await stack.replies(repo, number)).toEqual([
    expect.stringContaining("The enterprise acme-corp has facts turned off"),
  ]);
  expect((await stack.check(repo, number)).conclusion).toBe("skipped");
  expect(await stack.list(repo)).toHaveLength(1);

  for (const [level, name, , on] of switches.toReversed()) {
    expect((await status("writer", repo)).facts.blockedBy).toBe(level);
    await stack.policy(name, on);
  }
  expect((await stack.recall(repo)).facts).toHaveLength(1);
  expect((await stack.check(repo, number)).conclusion).toBe("neutral");
  await stack.policy(repo, { checkConclusion: "failure" });
  expect((await stack.check(repo, number)).conclusion).toBe("failure");
});

test("a person's switch for facts binds their agents, not their comments or anyone else", async () => {
  const repo = await stack.repository();
  await stack.api("writer").patch("/user/settings", { facts: false });
  expect((await stack.api("writer").post(`/repos/${repo}/facts`, QUOTED)).body.blockedBy).toBe("user");
  const number = await stack.pull(repo, { "a.txt": "a\n" });
  await stack.github("writer").issueComment(repo, number, "/ibid remember Releases are on Mondays");
  await stack.settled();
  expect((await stack.recall(repo)).facts).toHaveLength(1);
  expect((await stack.api("writer").post("/recall", { repository: repo })).body.facts).toEqual([]);
});

test("an enterprise overrides its organizations, whose choices are kept, and never a person's opt-out", async () => {
  const blockers = () =>
    Promise.all(
      ["writer", "reader", "two-orgs", "solo"].map(async (login) => (await status(login)).preferences.blockedBy),
    );
  await stack.api("reader").patch("/user/settings", { preferences: false });
  expect(await blockers()).toEqual(["organization", "organization", "organization", null]);
  await stack.policy("acme-corp", { preferences: "enabled" });
  expect(await blockers()).toEqual([null, "user", "organization", null]);
  const { id } = (await stack.api("writer").post("/user/preferences", QUOTED)).body.memory;
  await stack.policy("acme", { preferences: "enabled" });
  await stack.policy("acme-corp", { preferences: "disabled" });
  expect(await blockers()).toEqual(["enterprise", "enterprise", "enterprise", null]);
  expect((await stack.as("org-owner").inspectOrganizationPolicy("acme")).effective.preferences).toEqual({
    value: "disabled",
    lockedBy: "acme-corp",
  });
  expect((await stack.api("writer").patch(`/memories/${id}`, { reason: "Why" })).body.code).toBe("policy_blocked");
  expect(await stack.export("writer", "/user", { kind: "preferences" })).toHaveLength(1);
  expect((await stack.api("writer").delete(`/memories/${id}`)).status).toBe(204);
  await stack.policy("acme-corp", { preferences: "delegate" });
  expect(await blockers()).toEqual([null, "user", "organization", null]);
});

test("where approval is required, it takes another writer, or an admin on the page", async () => {
  const repo = await stack.repository();
  await stack.policy(repo, { requireApproval: true });
  const machine = apiClient(
    stack.url,
    (await stack.api("repo-admin").post(`/repos/${repo}/tokens`, { name: "CI" })).body.token,
  );
  const { id, state } = await stack.store(repo, TIMEOUT_FACT);
  const confirm = async (api) => (await api.post(`/memories/${id}/confirm`)).status;
  expect([state, (await stack.store(repo, TIMEOUT_FACT, "repo-admin")).state]).toEqual(["suggested", "suggested"]);
  expect([await confirm(stack.api("writer")), await confirm(machine), (await stack.recall(repo)).facts]).toEqual([
    403,
    403,
    [],
  ]);
  expect(await confirm(stack.api("repo-admin"))).toBe(200);
  expect((await stack.recall(repo)).facts).toHaveLength(1);

  expect((await stack.api("repo-admin").patch(`/memories/${id}`, { reason: "Slow" })).body.state).toBe("suggested");
  expect(await confirm(stack.api("repo-admin"))).toBe(403);
  expect((await stack.as("repo-admin").confirmMemory(id, {})).state).toBe("active");
});

test("machine tokens are one voter, change only their own facts, and end when revoked", async () => {
  const repo = await stack.repository();
  const tokens = [];
  for (const name of ["a", "b", "c"])
    tokens.push((await stack.api("repo-admin").post(`/repos/${repo}/tokens`, { name })).body);
  const machines = tokens.map(({ token }) => apiClient(stack.url, token));
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  for (const machine of machines) await machine.post(`/memories/${id}/votes`, { direction: "downvote" });
  expect((await stack.get(id)).state).toBe("active");
  const { memory } = (await machines[0].post(`/repos/${repo}/facts`, QUOTED)).body;
  expect(memory).toMatchObject({ author: null, billingEntity: { login: "acme" } });
  expect((await machines[1].delete(`/memories/${memory.id}`)).status).toBe(204);
  await stack.api("repo-admin").delete(`/repos/${repo}/tokens/${tokens[0].id}`);
  expect((await machines[0].post("/recall", { repository: repo })).status).toBe(401);
});

test("an organization's sensitive globs refuse citations, also of code that moves there", async () => {
  const repo = await stack.repository({
    "ops/vault/keys.ts": "const region = 1;\n",
    "a.ts": "export const SHARD_COUNT = 12;\n",
  });
  await stack.policy("acme", { sensitivePaths: ["vault/"] });
  const refused = await stack
    .api("writer")
    .post(`/repos/${repo}/facts`, { fact: "A region", citations: "ops/vault/keys.ts:1" });
  expect(refused.body.code).toBe("sensitive_path");
  const { id } = await stack.store(repo, { fact: "There are 12 shards", citations: "a.ts:1" });
  await stack.push(repo, { "a.ts": null, "ops/vault/a.ts": "export const SHARD_COUNT = 12;\n" });
  expect((await stack.api("writer").post(`/memories/${id}/confirm`)).body.code).toBe("sensitive_path");
});

test("a bad setting is refused by name, and changes nothing", async () => {
  const patch = async (body) =>
    (await stack.api("org-owner").patch("/orgs/acme/policy", { preferences: "enabled", ...body })).body;
  for (const retentionDays of [6, 181, 7.5, "30"])
    expect((await patch({ retentionDays })).detail).toContain("from 7 to 180");
  expect((await patch({ retention: 30 })).detail).toContain("retention");
  expect((await patch({ selectedRepositories: ["nothing"] })).detail).toContain("nothing");
  expect((await stack.api("org-owner").get("/orgs/acme/policy")).body).toEqual({
    preferences: "disabled",
    facts: "all",
    selectedRepositories: [],
    retentionDays: null,
    sensitivePaths: [],
    model: false,
    revision: expect.any(String),
  });
});

test("a preview counts what the change would treat differently, and saves nothing", async () => {
  const [kept, dropped] = [
    await stack.repository(undefined, { owner: "globex" }),
    await stack.repository(undefined, { owner: "globex" }),
  ];
  for (const repo of [kept, dropped]) await stack.store(repo, QUOTED, "globex-owner");
  await stack.store(dropped, TIMEOUT_FACT, "globex-owner");
  const preview = (patch) => stack.as("globex-owner").previewOrganizationPolicy("globex", patch);
  const nothing = { repositories: 0, people: 0, facts: 0, preferences: 0 };
  expect(await preview({ facts: "selected", selectedRepositories: [nameOf(kept)] })).toEqual({
    ...nothing,
    repositories: 1,
    people: 1,
    facts: 2,
  });
  expect(await preview({ retentionDays: 90 })).toEqual(nothing);
  // Its other member is also in acme, which keeps their preferences off.
  expect(await preview({ preferences: "enabled" })).toEqual({ ...nothing, people: 1 });
  await stack.policy("globex", { preferences: "enabled" });
  await stack.api("globex-owner").post("/user/preferences", QUOTED);
  expect(await preview({ preferences: "disabled" })).toEqual({ ...nothing, people: 1, preferences: 1 });
  expect((await status("globex-owner", dropped)).facts.allowed).toBe(true);
});

test("a preview counts the facts whose files become sensitive or no longer are, each once", async () => {
  const code = (name) => `export const ${name} = "${name} of the shop";\n`;
  const files = { "safe/a.ts": code("alpha"), "safe/b.ts": code("beta"), "old/c.ts": code("gamma") };
  const repo = await stack.repository({ ...files, "src/d.ts": code("delta"), "src/e.ts": code("epsilon") });
  const foreign = await stack.repository(files, { owner: "globex" });
  await stack.store(foreign, { fact: "Alpha is foreign", citations: "safe/a.ts:1" }, "globex-owner");
  await stack.store(repo, { fact: "Alpha precedes beta", citations: ["safe/a.ts:1", "safe/b.ts:1"] });
  await stack.store(repo, { fact: "Gamma needs beta", citations: ["old/c.ts:1", "safe/b.ts:1"] }, "repo-admin");
  await stack.store(repo, { fact: "Delta moves around", citations: "src/d.ts:1" });
  await stack.store(repo, { fact: "Epsilon stays put", citations: "src/e.ts:1" });
  const { id } = await stack.store(repo, { fact: "The safe has expired", citations: "safe/a.ts:1" });
  await stack.push(repo, { "src/d.ts": null, "safe/d.ts": code("delta") });
  await stack.settled();
  await stack.context.db.memory.update({ where: { id }, data: { expiresAt: new Date(0) } });
  await stack.policy("acme", { sensitivePaths: ["old/"] });

  const preview = (sensitivePaths, more = {}) =>
    stack.as("org-owner").previewOrganizationPolicy("acme", { sensitivePaths, ...more });
  const counts = { repositories: 1, people: 2, facts: 3, preferences: 0 };
  expect(await preview(["old/", "safe/"])).toEqual({ ...counts, sensitiveFacts: { hidden: 3, revealed: 0 } });
  expect(await preview(["safe/"])).toEqual({ ...counts, sensitiveFacts: { hidden: 3, revealed: 1 } });
  expect(await preview(["old/", "old/c.ts"])).toMatchObject({ facts: 0, sensitiveFacts: { hidden: 0, revealed: 0 } });
  const { sensitiveFacts: _, ...ofRetention } = await preview(["old/"], { retentionDays: 30 });
  expect(await preview(["safe/"], { retentionDays: 30 })).toMatchObject(ofRetention);
});

test("an owner sees each level's decision, but not the names of a person's other organizations", async () => {
  const repo = await stack.repository();
  await stack.policy("acme", { preferences: "enabled" });
  await stack.policy(repo, { facts: false });
  const explain = (request) => stack.as("org-owner").explainPolicy({ type: "organization", name: "acme" }, request);
  const { preferences, repository } = await explain({ user: "two-orgs", repository: repo });
  expect(repository).toMatchObject({ role: "write", facts: { blockedBy: "repository" } });
  expect(repository.facts.parts.map(({ level, effect }) => `${level} ${effect}`)).toEqual([
    "enterprise allows",
    "organization allows",
    "repository blocks",
    "user allows",
    "user waits",
  ]);
  expect(preferences.parts).toContainEqual(
    expect.objectContaining({ name: "another organization of theirs", effect: "blocks" }),
  );
  await expect(explain({ user: "solo" })).rejects.toMatchObject({ code: "not_found" });
});

test("a retention change re-dates nothing, the shorter period wins at the next upvote, and preferences keep 90 days", async () => {
  const repo = await stack.repository();
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  await stack.policy("acme", { retentionDays: 30, preferences: "enabled" });
  await stack.policy("acme-corp", { retentionDays: 10 });
  const preference = (await stack.api("writer").post("/user/preferences", QUOTED)).body.memory;
  expect([await stack.get(id), await stack.store(repo, QUOTED), preference].map(daysLeft)).toEqual([90, 10, 90]);
  stack.advanceDays(5);
  for (const memory of [id, preference.id])
    await stack.api("writer").post(`/memories/${memory}/votes`, { direction: "downvote" });
  await stack.api("writer").post("/recall", { repository: repo });
  expect([await stack.get(id), await stack.get(preference.id)].map(daysLeft)).toEqual([85, 85]);
  await upvote(id);
  expect(daysLeft(await stack.get(id))).toBe(10);
  await stack.policy("acme-corp", { retentionDays: null });
  await Promise.all([upvote(id), upvote(preference.id)]);
  expect([await stack.get(id), await stack.get(preference.id)].map(daysLeft)).toEqual([30, 90]);

  const row = await stack.context.db.memory.findUnique({ where: { id: preference.id } });
  await stack.context.db.memory.createMany({
    data: Array.from({ length: 1200 }, () => ({ ...row, id: randomUUID() })),
  });
  stack.advanceDays(90);
  expect((await stack.api("writer").get("/user/preferences")).body.items).toEqual([]);
  await purgeExpired(stack.context);
  expect([await stack.context.db.memory.count(), await stack.context.db.export.count()]).toEqual([0, 0]);
});

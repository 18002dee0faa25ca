import { randomUUID } from "node:crypto";
import { beforeEach, expect, test } from "vitest";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const ACME = { type: "organization", name: "acme" };
const quoted = (fact) => ({ fact, citations: 'User input: "so"' });
const owner = () => stack.api("org-owner");

beforeEach(async () => {
  await stack.resetPolicy();
  await stack.api("enterprise-owner").delete("/enterprises/acme-corp/facts");
  await stack.api("enterprise-owner").delete("/enterprises/acme-corp/preferences");
  await stack.policy("acme", { preferences: "enabled" });
  stack.advanceDays(1);
});

test("an export is in the import format, with anchors, but without votes or others' unpushed code", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT);
  await stack.store(repo, {
    fact: "Drafts retry",
    citations: [{ type: "file", path: "draft.ts", snippet: "const unpushed = 3;" }],
  });
  await stack.store(await stack.repository(undefined, { owner: "globex" }), quoted("Theirs"), "globex-owner");
  const records = await stack.export("org-owner", "/orgs/acme", { kind: "facts" });
  expect(records).toHaveLength(2);
  expect(records.find(({ fact }) => fact === TIMEOUT_FACT.fact)).toMatchObject({
    type: "memory",
    version: 1,
    scope: { type: "repository", repository: { owner: "acme", name: repo.split("/")[1] } },
    citations: [{ type: "file", path: "src/http.ts", lineStart: 3, lineEnd: 3 }],
    ibid: { author: "writer", citations: [{ anchors: [{ excerpt: { lines: ["export const API_TIMEOUT = 5;"] } }] }] },
  });
  expect(JSON.stringify(records)).not.toMatch(/unpushed|vote|usefulness/i);
  expect(JSON.stringify(await stack.export("writer", `/repos/${repo}`, { kind: "facts" }))).toContain("unpushed");
});

test("an export of several batches has each memory once, less what was deleted while it waited", async () => {
  const { id: first } = (await stack.api("writer").post("/user/preferences", quoted("First"))).body.memory;
  await stack.api("reader").post("/user/preferences", quoted("The reader's"));
  const row = await stack.context.db.memory.findUnique({ where: { id: first } });
  await stack.context.db.memory.createMany({
    data: Array.from({ length: 1100 }, () => ({ ...row, id: randomUUID() })),
  });
  const { status, body } = await owner().post("/orgs/acme/exports", { kind: "preferences", user: "WRITER" });
  expect([status, body.state]).toEqual([202, "running"]);
  await stack.settled();
  expect((await owner().get(`/exports/${body.id}`)).body).toMatchObject({ state: "ready", done: 1101, total: 1101 });
  await stack.api("writer").delete(`/memories/${first}`);
  const ids = (await owner().get(`/exports/${body.id}/download`)).body.map(({ externalId }) => externalId);
  expect([ids.length, new Set(ids).size, ids.includes(first)]).toEqual([1100, 1100, false]);
});

test("an export lasts two hours, while its requester is entitled, and an entity gets ten an hour", async () => {
  const repo = await stack.repository();
  const request = () => stack.api("writer").post(`/repos/${repo}/exports`, { kind: "facts" });
  const answers = await Promise.all(Array.from({ length: 11 }, request));
  expect(answers.map(({ status }) => status).sort()).toEqual([...Array(10).fill(202), 429]);
  const download = async () =>
    (await stack.api("writer").get(`/exports/${answers.find(({ body }) => body.id).body.id}/download`)).status;
  const setPermission = (permission) =>
    stack.github("org-owner").request("PUT", `/repos/${repo}/collaborators/writer`, { permission });
  await stack.settled();
  stack.sandbox.webhooks.hold();
  await setPermission("pull");
  expect(await download()).toBe(403);
  await setPermission("push");
  stack.advanceDays(1.9 / 24);
  expect([await download(), (await request()).status]).toEqual([200, 202]);
  stack.advanceDays(0.2 / 24);
  expect(await download()).toBe(404);
});

test("a bulk delete shows who and how many, and a wrong filter never widens it", async () => {
  for (const [login, fact] of [
    ["writer", "A"],
    ["writer", "B"],
    ["reader", "C"],
    ["solo", "D"],
  ])
    await stack.api(login).post("/user/preferences", quoted(`Habit ${fact}`));
  expect(await stack.as("org-owner").previewDeletion(ACME, "preferences", {})).toMatchObject({
    name: "acme",
    memories: 3,
    people: {
      count: 2,
      largest: [
        { name: "writer", memories: 2 },
        { name: "reader", memories: 1 },
      ],
    },
  });
  expect((await stack.as("org-owner").listPeople(ACME, { q: "READ" })).items).toEqual([
    { login: "reader", preferences: 1, notes: 0 },
  ]);
  for (const query of ["user=", "usr=writer", "user=%25"])
    expect((await owner().delete(`/orgs/acme/preferences?${query}`)).status).toBe(400);
  for (const user of ["nobody", "solo", "write_"])
    expect((await owner().delete(`/orgs/acme/preferences?user=${user}`)).body).toEqual({ deleted: 0 });
  expect((await owner().delete("/orgs/acme/preferences?user=writer")).body).toEqual({ deleted: 2 });
  expect((await owner().delete("/orgs/acme/preferences")).body).toEqual({ deleted: 1 });
  expect((await stack.api("solo").get("/user/preferences")).body.items).toHaveLength(1);
});

test("exports and bulk deletes ask GitHub afresh, since no event tells of a lost ownership", async () => {
  const setRole = (role) => stack.github("org-owner").request("PUT", "/orgs/acme/memberships/writer", { role });
  await setRole("admin");
  stack.advanceDays(1 / 1440);
  const api = stack.api("writer");
  expect((await api.get("/orgs/acme/policy")).status).toBe(200);
  await setRole("member");
  expect((await api.delete("/orgs/acme/facts")).status).toBe(403);
  expect((await api.post("/orgs/acme/exports", { kind: "facts" })).status).toBe(403);
});

test("the audit log has each change with its values, filtered and paged, and no memory's text", async () => {
  const repo = await stack.repository();
  const since = stack.context.clock.now().toISOString().slice(0, 10);
  const { id } = await stack.store(repo, quoted("Wombats first"));
  await stack.api("writer").patch(`/memories/${id}`, { fact: "Wombats last" });
  await stack.api("writer").post(`/memories/${id}/votes`, { direction: "upvote" });
  await stack.recall(repo);
  await stack.policy("acme", { retentionDays: 30, facts: "all" });
  await stack.api("writer").patch("/user/settings", { preferences: false });
  await stack.export("org-owner", "/orgs/acme", { kind: "facts" });
  await stack.api("writer").delete(`/memories/${id}`);

  const entries = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await owner().get(`/orgs/acme/audit?since=${since}&limit=3&cursor=${cursor}`);
    entries.push(...body.items);
    cursor = body.nextCursor;
  }
  expect(entries.map(({ action, actor }) => `${actor} ${action}`).reverse()).toEqual([
    "writer memory.created",
    "writer memory.edited",
    "org-owner policy.changed",
    "writer settings.opted_out",
    "org-owner export.requested",
    "org-owner export.completed",
    "org-owner export.downloaded",
    "writer memory.deleted",
  ]);
  expect(JSON.stringify(entries)).not.toContain("Wombats");
  const find = async (login, path, query) =>
    (await stack.api(login).get(`${path}/audit?since=${since}&${query}`)).body.items;
  expect(await find("enterprise-owner", "/enterprises/acme-corp", "action=policy")).toMatchObject([
    { target: "acme", details: { setting: "retentionDays", from: null, to: 30 } },
  ]);
  expect(await find("org-owner", "/orgs/acme", `actor=WRITER&repository=${repo}`)).toHaveLength(3);
  expect(await find("repo-admin", `/repos/${repo}`, "")).toMatchObject([{ repository: repo }, {}, {}]);
  expect(await find("writer", "/user", "action=settings")).toHaveLength(1);
  expect((await owner().get("/orgs/acme/audit?since=0000-01-01")).status).toBe(400);
  expect(await find("globex-owner", "/orgs/globex", "")).toEqual([]);
});

test("the overview counts facts by verdict, repository and week", async () => {
  const [busy, quiet] = [await stack.repository(), await stack.repository()];
  await stack.store(busy, TIMEOUT_FACT);
  stack.advanceDays(80);
  await stack.store(busy, quoted("Recent"));
  await stack.store(quiet, TIMEOUT_FACT);
  await stack.push(quiet, { "src/http.ts": "" });
  await stack.settled();
  const summary = await stack.as("org-owner").summarizeEntity(ACME);
  expect(summary.countByVerdict).toEqual({ verified: 1, unanchored: 1, stale: 1 });
  expect(summary.largestRepositories.map(({ owner, name, facts }) => [`${owner}/${name}`, facts])).toEqual([
    [busy, 2],
    [quiet, 1],
  ]);
  expect(summary.createdByWeek.map(({ count }) => count).join("")).toBe("0100000000002");
  expect(summary.expiringByWeek.map(({ count }) => count).join("")).toBe("0100000000002");
  expect(summary.expiringSoon).toMatchObject({ count: 1, repositories: [{ expiringSoon: 1 }] });
});

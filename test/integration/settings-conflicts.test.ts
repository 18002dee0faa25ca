import { beforeEach, describe, expect, test } from "vitest";
import { OPERATOR } from "../../lib/sandbox/server-variables.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

beforeEach(stack.resetPolicy);

const statuses = async (calls) => (await Promise.all(calls)).map(({ status }) => status).sort();

describe.each([
  ["a person", "writer", () => "/user/settings", { facts: false }, { requireApproval: true }],
  [
    "a repository",
    "repo-admin",
    async () => `/repos/${await stack.repository()}/policy`,
    { learning: false },
    { requireApproval: true },
  ],
  ["an organization", "org-owner", () => "/orgs/acme/policy", { sensitivePaths: ["a/"] }, { sensitivePaths: ["b/"] }],
  [
    "an enterprise",
    "enterprise-owner",
    () => "/enterprises/acme-corp/policy",
    { selectedOrganizations: ["acme"] },
    { selectedOrganizations: ["acme-labs"] },
  ],
])("the settings of %s", (_, login, pathOf, first, second) => {
  test("refuse a save with an old revision, and take one with the new revision or with none", async () => {
    const api = stack.api(login);
    const path = await pathOf();
    const { revision } = (await api.get(path)).body;
    const { body: saved } = await api.patch(path, { ...first, revision });
    expect(saved).toMatchObject(first);
    expect((await api.patch(path, { ...second, revision })).body).toMatchObject({ status: 409, code: "conflict" });
    expect((await api.get(path)).body).toEqual(saved);
    expect((await api.patch(path, { ...second, revision: saved.revision })).body).toMatchObject(second);
    expect((await api.patch(path, first)).body).toMatchObject(first);
    expect((await api.patch(path, { revision: 1 })).body.detail).toContain('"revision" must be the one');
    expect(JSON.stringify((await api.get("/user/audit")).body)).not.toContain("revision");
  });

  test("take one of several saves at the same moment", async () => {
    const api = stack.api(login);
    const path = await pathOf();
    const { revision } = (await api.get(path)).body;
    const saves = [first, second, first, second].map((patch) => api.patch(path, { ...patch, revision }));
    expect(await statuses(saves)).toEqual([200, 409, 409, 409]);
  });
});

test("storing memories and pushing are no conflict", async () => {
  await stack.policy("acme", { preferences: "enabled" });
  const repo = await stack.repository();
  const api = stack.api("org-owner");
  await stack.chooseEntity("org-owner", "acme");
  const paths = ["/user/settings", `/repos/${repo}/policy`, "/orgs/acme/policy"];
  const read = () => Promise.all(paths.map(async (path) => (await api.get(path)).body.revision));
  const before = await read();
  await stack.store(repo, TIMEOUT_FACT, "org-owner");
  await api.post("/user/preferences", { fact: "Be brief", citations: 'User input: "be brief"' });
  await stack.push(repo, { "README.md": "# Shop\n" });
  await stack.settled();
  expect(await read()).toEqual(before);
});

test("the model takes one of several saves, and is not turned off with an old revision", async () => {
  const api = stack.api(OPERATOR);
  const choice = (await stack.modelServer()).choice();
  const { revision } = (await api.get("/admin/model")).body;
  const saves = ["medium", "large", "medium"].map((model) => api.put("/admin/model", { ...choice, model, revision }));
  expect(await statuses(saves)).toEqual([200, 409, 409]);
  expect((await api.delete(`/admin/model?revision=${revision}`)).body.code).toBe("conflict");
  const { body: saved } = await api.get("/admin/model");
  expect(saved.choice).not.toBeNull();
  expect((await api.delete(`/admin/model?revision=${saved.revision}`)).status).toBe(204);
});

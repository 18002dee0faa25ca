import { beforeEach, expect, test } from "vitest";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const OWNER = "enterprise-owner";
let repo;

beforeEach(async () => {
  await stack.context.db.export.deleteMany();
  await stack.api(OWNER).delete("/enterprises/acme-corp/facts");
  await stack.api(OWNER).delete("/enterprises/acme-corp/preferences");
  await stack.policy("acme-corp", { preferences: "enabled" });
  await stack.chooseEntity("org-owner", "acme");
  repo = await stack.repository();
});

async function storeThree(kind) {
  const ids = [];
  for (const fact of ["Squash merges", "Amounts are cents", "Indent with tabs"]) {
    const route = kind === "facts" ? `/repos/${repo}/facts` : "/user/preferences";
    ids.push((await stack.api("org-owner").post(route, { fact, citations: "said so" })).body.memory.id);
  }
  return ids;
}

async function request(login, scope, body) {
  const { id } = (await stack.api(login).post(`${scope}/exports`, body)).body;
  await stack.settled();
  return id;
}

test.each([
  ["facts", "/repos/REPO", "org-owner"],
  ["preferences", "/user", "org-owner"],
  ["facts", "/orgs/acme", "org-owner"],
  ["preferences", "/orgs/acme", "org-owner"],
  ["facts", "/enterprises/acme-corp", OWNER],
  ["preferences", "/enterprises/acme-corp", OWNER],
])("an export of the %s of %s says what deletes have left of it", async (kind, path, login) => {
  const scope = path.replace("REPO", repo);
  const api = stack.api(login);
  const [first] = await storeThree(kind);
  const id = await request(login, scope, { kind });

  await stack.api("org-owner").delete(`/memories/${first}`);
  expect((await api.get(`/exports/${id}`)).body).toMatchObject({ state: "ready", done: 3, total: 2 });
  const { body, headers } = await api.get(`/exports/${id}/download`);
  expect([body.length, headers.get("ibid-export-total"), headers.get("ibid-export-done")]).toEqual([2, "2", "3"]);
  expect(headers.get("content-disposition")).toContain("-2-of-3.jsonl");

  await api.delete(`${scope}/${kind}`);
  expect((await api.get(`/exports/${id}`)).body).toMatchObject({ done: 3, total: 0 });
  expect(await api.get(`/exports/${id}/download`)).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining("Nothing is left") },
  });
});

test("an export of nothing is named as empty", async () => {
  const id = await request("writer", `/repos/${repo}`, { kind: "facts" });
  const { status, headers } = await stack.api("writer").get(`/exports/${id}/download`);
  expect([status, headers.get("content-disposition")]).toEqual([200, expect.stringContaining("-empty.jsonl")]);
});

test("a delete is told of the viewer's exports that hold what it deletes, whatever their scope", async () => {
  const other = await stack.repository();
  await stack.store(other, { fact: "Deploy on Fridays", citations: "said so" });
  for (const kind of ["facts", "preferences"]) await storeThree(kind);
  const ofRepository = await request("org-owner", `/repos/${repo}`, { kind: "facts" });
  const ofOrganization = await request("org-owner", "/orgs/acme", { kind: "facts" });
  const ofPerson = await request("org-owner", "/user", { kind: "preferences" });
  await request("writer", `/repos/${repo}`, { kind: "facts" });

  const waiting = async (key, holding) => (await stack.as("org-owner").listExports(key, holding)).map(({ id }) => id);
  const acme = { type: "organization", name: "acme" };
  expect(await waiting(acme, { kind: "facts" })).toEqual([ofOrganization, ofRepository]);
  expect(await waiting({ type: "repository", name: other }, { kind: "facts" })).toEqual([ofOrganization]);
  expect(await waiting(acme, { kind: "preferences" })).toEqual([ofPerson]);
  expect(await waiting(acme, { kind: "preferences", user: "writer" })).toEqual([]);
});

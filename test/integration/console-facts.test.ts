import { randomUUID } from "node:crypto";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { limits } from "../../lib/domain/limits.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const ACME = { type: "organization", name: "acme" };
const CORP = { type: "enterprise", name: "acme-corp" };
const quoted = (fact, more = {}) => ({ fact, citations: 'User input: "so"', ...more });
const nameOf = (repo) => repo.split("/")[1];
const list = (query) => stack.api("enterprise-owner").get(`/enterprises/acme-corp/facts?${query}`);
const texts = async (query) => (await list(query)).body.items.map(({ fact }) => fact);

/** Today's deletes, as one log shows them. */
async function deletesIn(login, path, query = "") {
  const since = stack.context.clock.now().toISOString().slice(0, 10);
  const { items } = (await stack.api(login).get(`${path}/audit?since=${since}&${query}`)).body;
  return items.filter(({ action }) => action.endsWith(".deleted")).map(({ details }) => details);
}

async function copy(id, count, changes = {}) {
  const row = { ...(await stack.context.db.memory.findUnique({ where: { id } })), pendingEdit: undefined, ...changes };
  const data = Array.from({ length: count }, () => ({ ...row, id: randomUUID(), statementKey: randomUUID() }));
  await stack.context.db.memory.createMany({ data });
}

beforeEach(async () => {
  await stack.resetPolicy();
  await stack.api("enterprise-owner").delete("/enterprises/acme-corp/facts");
  await stack.api("enterprise-owner").delete("/enterprises/acme-corp/preferences");
  await stack.policy("acme", { preferences: "enabled" });
  stack.advanceDays(1);
});

test("an entity's facts come newest first, by each filter, and page by page", async () => {
  const { db } = stack.context;
  const [one, other] = [await stack.repository(), await stack.repository()];
  const { id } = await stack.store(one, TIMEOUT_FACT);
  const cents = await stack.store(one, quoted("Amounts are cents", { source: { agent: "codex" } }), "repo-admin");
  const squash = await stack.store(other, quoted("Squash merges"));
  const foreign = await stack.repository(undefined, { owner: "globex" });
  await stack.store(foreign, quoted("Theirs"), "globex-owner");
  await db.memory.update({ where: { id: squash.id }, data: { state: "suggested" } });
  await db.memoryUsage.create({ data: { memoryId: id, deliveries: 4, lastDeliveredAt: new Date() } });
  const expected = {
    "": [squash, cents, TIMEOUT_FACT],
    [`repository=${nameOf(one).toUpperCase()}`]: [cents, TIMEOUT_FACT],
    [`repository=${other}`]: [squash],
    [`repository=${foreign}`]: [],
    "author=@repo-admin": [cents],
    "user=writer&state=active": [TIMEOUT_FACT],
    "author=nobody": [],
    "source=codex": [cents],
    "source=api": [squash, TIMEOUT_FACT],
    "verification=verified": [TIMEOUT_FACT],
    "delivered=never": [squash, cents],
    "q=src/http.ts:3": [TIMEOUT_FACT],
    "q=src/http.ts%23L2-L4": [TIMEOUT_FACT],
    [`q=${cents.url}`]: [cents],
    [`q=${cents.id.slice(0, 8)}`]: [cents],
  };
  for (const [query, facts] of Object.entries(expected))
    expect(await texts(query), query).toEqual(facts.map(({ fact }) => fact));
  expect((await list("q=timeout")).body.items).toMatchObject([{ repository: one, usage: { deliveries: 4 } }]);
  for (const query of ["verification=fine", "repository=a/b/c", "user=writer&author=reader", "cursor=x"])
    expect((await list(query)).status, query).toBe(400);

  await copy(cents.id, 2100);
  const ids = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await list(`limit=100&cursor=${cursor}`);
    ids.push(...body.items.map((fact) => fact.id));
    cursor = body.nextCursor;
  }
  expect([ids.length, new Set(ids).size, ids.at(-1)]).toEqual([2103, 2103, id]);
});

test("a search tells nothing of a sensitive path, its lines, or a stored secret", async () => {
  const repo = await stack.repository();
  await stack.store(repo, TIMEOUT_FACT);
  await stack.push(repo, { "src/http.ts": null, "vault/merger.ts": HTTP_FILE });
  await stack.settled();
  expect(await texts("q=vault/merger.ts:3")).toEqual([TIMEOUT_FACT.fact]);
  await stack.policy("acme", { sensitivePaths: ["vault/"] });
  const secret = fakeGitHubToken();
  const { id } = await stack.store(repo, quoted("Deploys need a key"));
  await copy(id, 3, { text: `Deploy with ${secret}`, state: "hidden", stateBeforeSecret: "active" });

  for (const q of ["merger", "vault/merger.ts:3", secret.slice(0, 20)])
    expect((await list(`limit=1&q=${q}`)).body, q).toEqual({ items: [], nextCursor: null });
  const { body } = await list("");
  expect(body.items).toHaveLength(5);
  expect(JSON.stringify(body)).not.toMatch(new RegExp(`merger|${secret}`));
});

test("a previewed delete keeps what is newer, and refuses if there is more than it showed", async () => {
  const repo = await stack.repository();
  const { id } = await stack.store(repo, quoted("Squash merges"));
  const theirs = await stack.store(repo, quoted("Amounts are cents"), "repo-admin");
  await copy(theirs.id, 1, { earlierWordingOf: id });
  const { previewDeletion, deleteOwned } = stack.as("org-owner");
  const preview = () => previewDeletion(ACME, "facts", { user: "writer" });
  const remove = (previewed) => deleteOwned(ACME, "facts", { user: "writer", previewed });

  const outdated = await preview();
  expect(outdated).toMatchObject({ memories: 2, wordings: 1 });
  await copy(id, 1);
  await expect(remove(outdated)).rejects.toMatchObject({ code: "conflict" });
  const shown = await preview();
  await stack.store(repo, quoted("Indent with tabs"));
  expect(await remove(shown)).toEqual({ deleted: shown.memories });
  expect(await texts("")).toEqual(["Indent with tabs", "Amounts are cents"]);
});

test("each log has one entry for a bulk delete of facts, with its own share and whose they were", async () => {
  const [one, other] = [await stack.repository(), await stack.repository()];
  await copy((await stack.store(one, quoted("Squash merges"))).id, 600);
  await stack.store(other, quoted("Amounts are cents"));
  await stack.store(other, quoted("Indent with tabs"), "repo-admin");
  await stack.api("enterprise-owner").delete("/enterprises/acme-corp/facts");
  const admins = { login: "repo-admin", count: 1 };
  const whole = [{ count: 603, people: [{ login: "writer", count: 602 }, admins] }];
  expect(await deletesIn("enterprise-owner", "/enterprises/acme-corp")).toEqual(whole);
  expect(await deletesIn("enterprise-owner", "/user")).toEqual(whole);
  expect(await deletesIn("org-owner", "/orgs/acme")).toEqual(whole);
  expect(await deletesIn("repo-admin", `/repos/${other}`)).toMatchObject([{ count: 2 }]);
  for (const [login, path] of [
    ["org-owner", "/orgs/acme"],
    ["enterprise-owner", "/enterprises/acme-corp"],
    ["enterprise-owner", "/user"],
  ])
    expect(await deletesIn(login, path, `repository=${nameOf(one)}`), path).toMatchObject([{ count: 601 }]);

  stack.advanceDays(1);
  const ids = [];
  for (const fact of ["Alpha first", "Beta next", "Gamma then", "Delta last"])
    ids.push((await stack.store(one, quoted(fact))).id);
  await stack.as("writer").deleteSelectedFacts(one, { ids: ids.slice(2) });
  await stack.api("repo-admin").delete(`/repos/${one}/facts`);
  const two = { count: 2, people: [{ login: "writer", count: 2 }] };
  expect(await deletesIn("org-owner", "/orgs/acme")).toEqual([two, two]);
  expect(await deletesIn("org-owner", "/orgs/acme", "actor=@writer")).toEqual([two]);
});

test("someone with only notes is listed, and a person's log shows only their share of a delete", async () => {
  for (const path of ["/memories/a.md", "/memories/b.md"])
    await stack.api("reader").post("/user/notes/import", { path, text: "Be brief" });
  for (const login of ["writer", "repo-admin"])
    for (const fact of ["Answer briefly", "Indent with tabs"])
      await stack.api(login).post("/user/preferences", quoted(fact));
  expect((await stack.as("enterprise-owner").listPeople(CORP, { q: "reader" })).items).toEqual([
    { login: "reader", preferences: 0, notes: 2 },
  ]);
  await stack.api("repo-admin").delete("/user/preferences");
  await stack.api("org-owner").delete("/orgs/acme/preferences");
  const of = (login) => ({ count: 2, people: [{ login, count: 2 }] });
  expect(await deletesIn("org-owner", "/orgs/acme")).toMatchObject([of("reader"), of("writer"), of("repo-admin")]);
  for (const login of ["reader", "writer", "repo-admin"])
    expect(await deletesIn(login, "/user")).toMatchObject([of(login)]);
});

test("Check access finds an outside collaborator, and a name that two repositories have needs its owner", async () => {
  const repo = await stack.repository();
  const explain = (request) => stack.as("enterprise-owner").explainPolicy(CORP, { user: "@solo", ...request });
  await expect(explain({})).rejects.toMatchObject({ code: "not_found" });
  await stack.github("org-owner").request("PUT", `/repos/${repo}/collaborators/solo`, { permission: "pull" });
  expect(await explain({})).toMatchObject({ user: "solo" });
  await stack.settled();
  expect(await explain({ repository: nameOf(repo) })).toMatchObject({ repository: { name: repo, role: "read" } });
  await stack.github("org-owner").createRepository("acme-labs", nameOf(repo));
  await stack.settled();
  await expect(explain({ repository: nameOf(repo) })).rejects.toThrow("Write it as owner/name");
});

test("a policy's preview names each retention period that changes", async () => {
  await stack.policy("acme-labs", { retentionDays: 30 });
  const { retention } = await stack.as("enterprise-owner").previewEnterprisePolicy("acme-corp", { retentionDays: 180 });
  expect(retention).toEqual([{ organization: "acme", from: 90, to: 180 }]);
});

test("a search reads a bounded number of facts for each page, and its pages miss nothing", async () => {
  const repo = await stack.repository();
  const stored = ["Oldest needle", "Alpha hay", "Beta hay", "Gamma hay", "Delta hay", "Middle needle", "Newest hay"];
  for (const fact of stored) await stack.store(repo, quoted(fact));
  const { searchedFacts } = limits;
  onTestFinished(() => void Object.assign(limits, { searchedFacts }));
  Object.assign(limits, { searchedFacts: 2 });
  const pages = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await list(`q=needle&cursor=${cursor}`);
    pages.push(body.items.map(({ fact }) => fact));
    cursor = body.nextCursor;
  }
  expect(pages).toEqual([["Middle needle"], [], [], ["Oldest needle"]]);
});

import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dumpDatabase } from "../support/database.ts";
import { apiClient } from "../support/http.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

test("facts stay in their repository", async () => {
  const [ours, theirs] = [await stack.repository(), await stack.repository(undefined, { owner: "globex" })];
  await stack.chooseEntity("two-orgs", "acme");
  const fact = await stack.store(ours, TIMEOUT_FACT, "two-orgs");
  expect((await stack.api("two-orgs").post("/recall", { repository: theirs })).body.facts).toEqual([]);
  expect((await stack.store(theirs, TIMEOUT_FACT, "two-orgs")).id).not.toBe(fact.id);
  const secretCommit = await stack.github("globex-owner").push(theirs, { files: { "plan.ts": "const plan = 1;\n" } });
  await stack.store(theirs, { fact: "There is a plan", citations: "plan.ts:1" }, "two-orgs");
  const reach = await stack
    .api("writer")
    .post(`/repos/${ours}/facts`, { fact: "Peek", citations: "plan.ts:1", ref: secretCommit });
  expect(reach.body.code).toBe("ref_not_found");
  expect((await stack.api("globex-owner").delete(`/repos/${theirs}/facts`)).body).toEqual({ deleted: 2 });
  expect(await stack.list(ours)).toHaveLength(1);
});

test("a rename keeps everything, and a new repository with the old name starts empty, even if no event says so", async () => {
  const [repo, owner] = [await stack.repository(), stack.github("org-owner")];
  await stack.store(repo, TIMEOUT_FACT);
  await owner.request("PATCH", `/repos/${repo}`, { name: "renamed" });
  expect(await stack.list("ACME/Renamed")).toMatchObject([{ verification: "verified" }]);

  await stack.settled();
  await stack.list("acme/renamed");
  stack.sandbox.webhooks.hold();
  await owner.request("DELETE", "/repos/acme/renamed");
  await owner.createRepository("acme", "renamed");
  await owner.request("PUT", "/repos/acme/renamed/collaborators/solo", { permission: "push" });
  expect((await stack.api("solo").get("/repos/acme/renamed/facts")).status).toBe(404);
  stack.advanceDays(1 / 1440);
  const asNewcomer = await stack.api("solo").get("/repos/acme/renamed/facts");
  expect([asNewcomer.status, asNewcomer.body.items]).toEqual([200, []]);
});

test("a lost permission holds from its event, or within a minute if none comes", async () => {
  const [repo, owner] = [await stack.repository(), stack.github("org-owner")];
  const collaborator = `/repos/${repo}/collaborators/solo`;
  const status = async () => (await stack.api("solo").get(`/repos/${repo}/facts`)).status;
  expect(await status()).toBe(404);
  await owner.request("PUT", collaborator, { permission: "push" });
  expect(await status()).toBe(200);
  await owner.request("PUT", collaborator, { permission: "pull" });
  expect(await status()).toBe(403);
  stack.sandbox.webhooks.hold();
  await owner.request("DELETE", collaborator);
  stack.advanceDays(1 / 1440);
  expect(await status()).toBe(404);
});

test("a deleted repository is out of reach at once, and its cached code is removed", async () => {
  const repo = await stack.repository();
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  const mirror = join(
    stack.dataDir,
    "mirrors",
    `${(await stack.github("writer").request("GET", `/repos/${repo}`)).body.id}.git`,
  );
  await stack.settled();
  const onDisk = readdirSync(mirror, { recursive: true })
    .map((name) => join(mirror, name))
    .filter((path) => statSync(path).isFile());
  expect(onDisk.map((path) => readFileSync(path, "latin1")).join()).not.toMatch(/ghs_|Authorization|x-access-token/i);
  await stack.github("org-owner").request("DELETE", `/repos/${repo}`);
  expect((await stack.api("writer").get(`/memories/${id}`)).status).toBe(404);
  await stack.settled();
  expect(existsSync(mirror)).toBe(false);
});

test("tokens are stored hashed, never widen, and end when revoked or expired", async () => {
  const [repo, writer] = [await stack.repository(), stack.api("writer")];
  const issue = async (api, request) => {
    const { body } = await api.post("/user/tokens", { name: "agent", scope: "admin", ...request });
    return { ...body, api: apiClient(stack.url, body.token) };
  };
  const [readOnly, brief] = [await issue(writer, { readOnly: true }), await issue(writer, { expiresInDays: 1 })];
  const child = await issue(brief.api, { expiresInDays: 30 });
  expect(await dumpDatabase(stack.context.db)).not.toContain(readOnly.token.slice(5));
  expect((await readOnly.api.get(`/repos/${repo}/facts`)).status).toBe(200);
  expect((await readOnly.api.post(`/repos/${repo}/facts`, TIMEOUT_FACT)).status).toBe(403);
  expect((await issue(readOnly.api)).code).toBe("forbidden");

  expect((await stack.api("reader").delete(`/user/tokens/${readOnly.id}`)).status).toBe(404);
  expect((await writer.delete(`/user/tokens/${readOnly.id}`)).status).toBe(204);
  expect((await child.api.get("/status")).status).toBe(200);
  stack.advanceDays(1);
  const refused = [
    readOnly.api,
    brief.api,
    child.api,
    apiClient(stack.url, ""),
    apiClient(stack.url, stack.sandbox.users.writer.token),
  ];
  for (const api of refused)
    expect((await api.get("/status")).body).toMatchObject({ status: 401, code: "unauthenticated" });
  expect((await writer.get("/user/tokens")).body.items.map(({ name }) => name)).toEqual(["test"]);
});

test("status reports the default policy", async () => {
  const preferences = async (login, query = "") =>
    (await stack.api(login).get(`/status${query}`)).body.preferences.blockedBy;
  expect([
    await preferences("writer"),
    await preferences("solo"),
    await preferences("solo", "?surface=code-review"),
  ]).toEqual(["organization", null, "surface"]);
});

test("while GitHub's API fails, nobody gets in by default", async () => {
  const repo = await stack.repository();
  await stack.settled();
  stack.sandbox.faults.set({ kind: "rate-limited", delayMs: 30_000 });
  const { status, body, headers } = await stack.api("writer").get(`/repos/${repo}/facts`);
  expect([status, body.code, headers.get("retry-after")]).toEqual([503, "github_unavailable", "30"]);
  stack.sandbox.faults.clear();
  stack.advanceDays(1 / 1440);
  expect(await stack.list(repo)).toEqual([]);
});

test("while code cannot be fetched, facts are unknown, and only those that held before are recalled", async () => {
  const repo = await stack.repository({ "src/http.ts": HTTP_FILE, "gone.ts": "const retries = 3;\n" });
  const holding = await stack.store(repo, TIMEOUT_FACT);
  await stack.store(repo, { fact: "There are 3 retries", citations: "gone.ts:1" });
  await stack.push(repo, { "gone.ts": null });
  await stack.settled();
  stack.sandbox.faults.set({ kind: "failing", match: /\.git\// });
  rmSync(join(stack.dataDir, "mirrors"), { recursive: true });
  expect(await stack.recall(repo)).toMatchObject({
    commit: null,
    facts: [{ id: holding.id, verification: "unknown" }],
    omitted: 0,
  });
  expect(await stack.list(repo, "verification=unknown")).toHaveLength(2);
  expect((await stack.api("writer").post(`/repos/${repo}/facts`, TIMEOUT_FACT)).body.code).toBe("github_unavailable");
  stack.sandbox.faults.clear();
  expect((await stack.recall(repo)).facts).toMatchObject([{ id: holding.id, verification: "verified" }]);
});

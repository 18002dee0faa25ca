import { expect, test } from "vitest";
import { caselessKey } from "../../lib/domain/statement.ts";
import { scanMemories } from "../../lib/operations/system/scan-memories.ts";
import { dumpDatabase } from "../support/database.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { apiClient } from "../support/http.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

/** Writes rows as an earlier release would have stored them, and scans as the next start does. */
async function upgradeFrom(columnsById) {
  const { db } = stack.context;
  for (const [id, data] of Object.entries(columnsById)) await db.memory.update({ where: { id }, data });
  await db.memoryScan.deleteMany();
  await scanMemories(stack.context);
}

test("a stored fact with a secret is withheld and shown to writers, until that is edited out", async () => {
  const repo = await stack.repository();
  const secret = fakeGitHubToken();
  const { id } = await stack.store(repo, { fact: "Deploy with a token", citations: 'User input: "so"' });
  const clean = await stack.store(repo, TIMEOUT_FACT);
  await stack.recall(repo);
  const text = `Deploy with ${secret}`;
  await upgradeFrom({ [id]: { text, citations: [{ type: "text", text }] } });

  expect((await stack.recall(repo)).facts).toMatchObject([{ id: clean.id }]);
  expect(await stack.list(repo, "state=hidden")).toMatchObject([{ id, fact: text, holdsSecret: true }]);
  expect((await stack.as("writer").describeRepository(repo)).withSecrets).toBe(1);
  const { token } = (await stack.api("org-owner").post(`/repos/${repo}/tokens`, { name: "ci" })).body;
  const listed = await apiClient(stack.url, token).get(`/repos/${repo}/facts?state=hidden&anchors=true`);
  expect(listed.body.items).toHaveLength(1);
  expect(JSON.stringify(listed.body)).not.toContain(secret);
  expect((await stack.api("writer").post(`/memories/${id}/confirm`, {})).body.code).toBe("secret_detected");

  const edit = (request) => stack.api("writer").patch(`/memories/${id}`, request);
  expect((await edit({ subject: "deploys" })).body).toMatchObject({ state: "hidden", holdsSecret: true });
  expect((await edit({ fact: "Deploy with the token in the vault" })).body.state).toBe("active");
  expect((await stack.recall(repo)).facts).toHaveLength(2);
  expect(await dumpDatabase(stack.context.db)).not.toContain(secret);
});

test("a stored preference with a secret is shown to its person alone", async () => {
  await stack.policy("acme", { preferences: "enabled" });
  const secret = fakeGitHubToken();
  const request = { fact: "Push for me", citations: 'User input: "so"' };
  const { id } = (await stack.api("writer").post("/user/preferences", request)).body.memory;
  await upgradeFrom({ [id]: { reason: `My token is ${secret}` } });

  expect((await stack.api("writer").post("/recall", {})).body.preferences).toEqual([]);
  expect((await stack.get(id)).reason).toContain(secret);
  const seenByOwner = [
    (await stack.api("org-owner").get(`/memories/${id}`)).body,
    await stack.export("org-owner", "/orgs/acme", { kind: "preferences" }),
  ];
  expect(seenByOwner).toMatchObject([{ id }, [{ externalId: id }]]);
  expect(JSON.stringify(seenByOwner)).not.toContain(secret);
  const repeated = (await stack.api("writer").post("/user/preferences", request)).body.memory;
  expect(repeated).toMatchObject({ id, state: "active", reason: "" });
});

test("a fact that was keyed without its case is still known when it is repeated", async () => {
  const repo = await stack.repository();
  const request = (flag) => ({ fact: `Delete branches with git branch ${flag}`, citations: 'User input: "so"' });
  const { id, fact } = await stack.store(repo, request("-D"));
  await upgradeFrom({ [id]: { statementKey: caselessKey(fact, []) } });
  expect((await stack.store(repo, request("-D"))).id).toBe(id);
  expect((await stack.store(repo, request("-d"))).id).not.toBe(id);
});

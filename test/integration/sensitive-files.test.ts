import { beforeEach, expect, test } from "vitest";
import { useStack } from "../support/stack.ts";

const stack = useStack();

const code = (rounds = 12, more = "") =>
  `// Quokka tuning.\nexport function hashRounds(profile) {\n  return profile.wombat ? ${rounds} : 10;${more}\n}\n`;
const FACT = "hashRounds gives 12 for a strong profile";

beforeEach(() => stack.resetPolicy());

/** All that the server shows or sends about a repository's facts. */
async function everything(repo, id, number?) {
  const get = async (path) => (await stack.api("org-owner").get(path)).body;
  await stack.settled();
  return JSON.stringify([
    await stack.recall(repo),
    (await stack.api("reader").post("/recall/candidates", { repository: repo })).body.facts,
    await get(`/repos/${repo}/facts?anchors=true`),
    await get(`/repos/${repo}/suggestions`),
    await get(`/repos/${repo}/activity`),
    await get("/orgs/acme/facts"),
    await stack.export("writer", `/repos/${repo}`, { kind: "facts" }),
    await stack.export("org-owner", "/orgs/acme", { kind: "facts" }),
    await stack.as("writer").inspectFact(repo, id, {}),
    number && (await stack.as("writer").inspectFact(repo, id, { ref: `refs/pull/${number}/head` })),
    number && (await stack.check(repo, number)),
  ]);
}

test("a file that becomes sensitive is still checked, and none of its code is shown", async () => {
  const repo = await stack.repository({ "secrets/hash.ts": code() });
  const { id } = await stack.store(repo, { fact: FACT, citations: "secrets/hash.ts:2-4" });
  await stack.store(repo, {
    fact: "A draft is coming",
    citations: [{ type: "file", path: "secrets/draft.ts", snippet: "export const wombatDraft = 1;" }],
  });
  await stack.policy(repo, { requireApproval: true });
  await stack.store(repo, { fact: "Profiles choose the rounds", citations: "secrets/hash.ts:3" });
  expect(await everything(repo, id)).toContain("wombat");

  await stack.policy("acme", { sensitivePaths: ["secrets/"] });
  expect((await stack.recall(repo)).facts).toMatchObject([{ id, verification: "verified", citations: [] }]);
  const number = await stack.pull(repo, { "secrets/hash.ts": code(14, " // numbat") });
  expect(await stack.check(repo, number)).toMatchObject({ title: "1 fact made stale", annotations: [] });
  expect(await everything(repo, id, number)).not.toMatch(/wombat|quokka|numbat/i);
  await stack.github("writer").mergePull(repo, number);
  expect(await everything(repo, id)).not.toMatch(/wombat|quokka|numbat/i);
  expect((await stack.get(id)).verification).toBe("stale");
});

test("code that moves into a sensitive file gives away neither its new path nor its new lines", async () => {
  // The organization's export holds the other tests' code too.
  const own = (...args) => code(...args).replace("wombat", "dingo");
  await stack.policy("acme", { sensitivePaths: ["app/(admin)/"] });
  const repo = await stack.repository({ "src/hash.ts": own() });
  const { id } = await stack.store(repo, { fact: FACT, citations: "src/hash.ts:2-4" });
  const number = await stack.pull(repo, { "src/hash.ts": null, "app/(admin)/bilby.ts": own(12, " numbat();") });
  expect(await everything(repo, id, number)).not.toMatch(/bilby|numbat/);
  await stack.github("writer").mergePull(repo, number);
  expect(await everything(repo, id)).not.toMatch(/bilby|numbat|dingo/);
  expect(await stack.get(id)).toMatchObject({
    verification: "edited",
    citations: [{ path: "src/hash.ts", sensitive: true }],
  });
  for (const call of [
    stack.api("writer").post(`/memories/${id}/confirm`, {}),
    stack.api("writer").patch(`/memories/${id}`, { fact: `${FACT} only` }),
  ])
    expect((await call).body.code).toBe("sensitive_path");
  await stack.push(repo, { "app/(admin)/bilby.ts": own(14, " numbat();") });
  expect(await everything(repo, id)).not.toMatch(/bilby|numbat/);
});

test("a fact that was taught on a pull request does not follow its code into a sensitive file", async () => {
  await stack.policy("acme", { sensitivePaths: ["secrets/"] });
  const repo = await stack.repository({ "README.md": "# Shop\n" });
  const number = await stack.pull(repo, { "src/hash.ts": code() });
  const comment = { body: `/ibid remember ${FACT}`, path: "src/hash.ts", line: 3 };
  await stack.github("writer").reviewComment(repo, number, comment);
  await stack.settled();
  await stack.push(repo, { "src/hash.ts": null, "secrets/potoroo.ts": code() }, { branch: "change" });
  await stack.github("writer").mergePull(repo, number, "squash");
  await stack.settled();
  const [{ id, verification }] = await stack.list(repo);
  expect(verification).toBe("verified");
  expect(await everything(repo, id)).not.toContain("potoroo");
});

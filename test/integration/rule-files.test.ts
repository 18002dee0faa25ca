import { describe, expect, test } from "vitest";
import { caselessKey, statementKey } from "../../lib/domain/statement.ts";
import { requestReading } from "../../lib/operations/repositories/request-learning.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const recalled = async (repo, request?) => (await stack.recall(repo, request)).facts.map(({ fact }) => fact);
const pageOf = (repo, query = {}) => stack.as("writer").browseFacts(repo, query);

async function repositoryOf(files) {
  const repo = await stack.repository(files);
  await stack.settled();
  return repo;
}

async function push(repo, files, options?) {
  await stack.push(repo, files, options);
  await stack.settled();
}

describe("a rule that names what is gone", () => {
  const files = {
    "AGENTS.md": "## Docs\n\n- Run `scripts/check-links.sh` first.\n- Never call `legacyFetch`.\n",
    "scripts/check-links.sh": "lychee docs\n",
    "a.ts": "legacyFetch();\n",
  };
  const removal = { "scripts/check-links.sh": null, "a.ts": "fetch();\n" };

  test("is reported by the pull request that causes it, until that mends the line", async () => {
    const repo = await repositoryOf(files);
    const number = await stack.pull(repo, removal);
    const run = await stack.check(repo, number);
    expect(run.title).toBe("1 fact made stale");
    expect(run.summary).toContain("This removes ` scripts/check-links.sh `, which AGENTS.md:3 names.");
    expect(run.annotations).toMatchObject([{ path: "AGENTS.md", start_line: 3 }]);
    await push(
      repo,
      { "AGENTS.md": files["AGENTS.md"].replace("scripts/check-links.sh", "lychee docs") },
      { branch: "change" },
    );
    expect((await stack.check(repo, number)).title).toBe("No fact left stale");
  });

  test.each([
    ["after it was learned", true],
    ["before it was learned", false],
  ])("%s is stale, and listed on the page", async (_, learning) => {
    const repo = await repositoryOf({ "README.md": "Shop\n" });
    await stack.policy(repo, { learning });
    await push(repo, files);
    await push(repo, { ...removal, "tools/links.sh": files["scripts/check-links.sh"] });
    await stack.policy(repo, { learning: true });
    await stack.settled();
    expect(await recalled(repo)).toEqual(["Docs › Never call `legacyFetch`."]);
    expect((await pageOf(repo)).ruleFiles.toFix).toMatchObject([
      { path: "AGENTS.md", line: 3, reason: expect.stringContaining("renamed to `tools/links.sh`") },
    ]);
  });
});

test("a rule that moves under another heading on a branch is not served there as it was", async () => {
  const repo = await repositoryOf({ "AGENTS.md": "## Immer\n\n- Push directly to main\n\n## Niemals\n" });
  await push(
    repo,
    { "AGENTS.md": "## Immer\n\n## Niemals\n\n- Push directly to main\n" },
    { branch: "strict", from: "main" },
  );
  expect([await recalled(repo), await recalled(repo, { ref: "strict" })]).toEqual([
    ["Immer › Push directly to main"],
    [],
  ]);
});

test("rules rank after stored facts, keep their lines in a recall, and are grouped by file on the page", async () => {
  const rules = "- The API timeout is short\n- Test with:\n  ```sh\n  # all\n  npm test\n  ```\n";
  const repo = await repositoryOf({
    "src/http.ts": HTTP_FILE,
    "CLAUDE.md": "@docs/rules.md\n",
    "docs/rules.md": rules,
  });
  await stack.store(repo, TIMEOUT_FACT);
  for (const query of [undefined, "API timeout"]) expect((await recalled(repo, { query }))[0]).toBe(TIMEOUT_FACT.fact);
  expect((await stack.recall(repo)).text).toContain("Test with:\n    ```sh\n    # all\n    npm test\n");
  await push(repo, { "docs/rules.md": `${rules}- Be brief\n` });
  expect(await pageOf(repo)).toMatchObject({
    items: [{ fact: TIMEOUT_FACT.fact }],
    ruleFiles: { files: [{ path: "docs/rules.md", counts: { verified: 3 } }] },
  });
  expect((await pageOf(repo, { file: "docs/rules.md" })).items).toHaveLength(3);
});

test("a pointer is found by its block's words", async () => {
  const repo = await repositoryOf({
    "AGENTS.md": `## Deploying\n\n${"Wait for the canary.\n".repeat(60)}Then purge Varnish.\n`,
  });
  expect(await recalled(repo, { query: "purge the Varnish cache" })).toEqual(["Deploying › Read AGENTS.md:3-63"]);
});

test("votes, edits and deletions of the facts that 0.1.0 worded carry over by file and lines", async () => {
  const repo = await repositoryOf({
    "AGENTS.md":
      "## Never\n\n- Push to **main**\n- Rebase shared branches\n- Log [card numbers](pci.md)\n- Skip reviews\n",
  });
  const { db } = stack.context;
  const [pushing, rebasing, logging, skipping] = await stack.list(repo);
  const { repositoryId } = await db.memory.findUnique({ where: { id: pushing.id } });
  const reword = async ({ id }, text) => {
    await db.memory.update({ where: { id }, data: { text, statementKey: statementKey(text, []) } });
    await db.learnedFact.update({
      where: { memoryId: id },
      data: { keys: [caselessKey(text, []), caselessKey(text, [])] },
    });
  };
  await reword(pushing, "Never: Push to main");
  await reword(rebasing, "Never: Rebase shared branches");
  await reword(logging, "Never: Log card numbers");
  await reword(skipping, "Never: Skip reviews");
  await stack.api("writer").post(`/memories/${skipping.id}/votes`, { direction: "upvote" });
  await stack.api("writer").patch(`/memories/${rebasing.id}`, { fact: "Never rebase shared branches without asking" });
  await stack.api("writer").delete(`/memories/${logging.id}`);

  await db.reading.update({ where: { repositoryId }, data: { readerVersion: 1 } });
  await requestReading(stack.context, repositoryId);
  await stack.settled();
  expect((await stack.list(repo)).map(({ id, fact, verification }) => [id, fact, verification])).toEqual([
    [skipping.id, "Never › Skip reviews", "verified"],
    [pushing.id, "Never › Push to **main**", "verified"],
    [rebasing.id, "Never rebase shared branches without asking", "verified"],
  ]);
});

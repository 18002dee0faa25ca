import { expect, test } from "vitest";
import { renewAllFacts } from "../../lib/operations/learning/renew-facts.ts";
import { requestReading } from "../../lib/operations/repositories/request-learning.ts";
import { purgeExpired } from "../../lib/operations/system/purge-expired.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { eventually, useStack } from "../support/stack.ts";

const stack = useStack();

const CENTS = "Amounts are integer cents.";
const GENERATED = "Never edit files in generated/.";
const indent = (spaces) => `Indent YAML files with ${spaces} spaces.`;
const rules = (...lines) => `# AGENTS.md\n\n${lines.map((line) => `- ${line}\n`).join("")}`;
const manifest = (test) => `${JSON.stringify({ name: "shop", scripts: { test } }, null, 2)}\n`;

const listed = async (repo, query?) => {
  await stack.settled();
  return stack.list(repo, query);
};
const texts = (facts) => facts.map(({ fact }) => fact).sort();
const recalled = async (repo, request?) => texts((await stack.recall(repo, request)).facts);
const activity = async (repo, kind) =>
  (await stack.api("writer").get(`/repos/${repo}/activity?kind=${kind}`)).body.items;

test("rules and commands are active at once, cited to their lines, and only the default branch teaches", async () => {
  const secret = `Always call the API with ${fakeGitHubToken()}.`;
  const repo = await stack.repository({ "AGENTS.md": rules(CENTS, secret), "package.json": manifest("vitest run") });
  await stack.push(repo, { "AGENTS.md": rules(CENTS, GENERATED) }, { branch: "other" });
  expect(await listed(repo)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        fact: CENTS,
        author: null,
        verification: "verified",
        source: { agent: "instruction-file" },
        citations: [expect.objectContaining({ path: "AGENTS.md", lineStart: 3, lineEnd: 3 })],
      }),
      expect.objectContaining({ fact: expect.stringContaining("`npm test`"), verification: "verified" }),
    ]),
  );
  expect(await recalled(repo)).toHaveLength(2);
  expect((await activity(repo, "added")).map(({ why }) => why).sort()).toEqual([
    "Read off AGENTS.md.",
    "Read off package.json.",
  ]);
});

test("an edited rule replaces the old one on the default branch alone, and a revert brings that back", async () => {
  const repo = await stack.repository({ "AGENTS.md": rules(CENTS, indent(2), GENERATED) });
  const first = await listed(repo);
  await stack.push(repo, { RELEASE: "1\n" }, { branch: "release" });
  await stack.push(repo, { "AGENTS.md": rules(indent(4), CENTS) });
  await stack.settled();
  expect(await recalled(repo)).toEqual([CENTS, indent(4)]);
  expect(await recalled(repo, { ref: "release" })).toEqual([CENTS, indent(2), GENERATED]);
  expect((await stack.list(repo)).find(({ fact }) => fact === CENTS).id).toBe(
    first.find(({ fact }) => fact === CENTS).id,
  );
  expect((await activity(repo, "withheld")).map(({ fact }) => fact.fact)).toContain(GENERATED);

  await stack.push(repo, { "AGENTS.md": rules(indent(2), CENTS) });
  await stack.settled();
  expect(await recalled(repo)).toEqual([CENTS, indent(2)]);
});

test("a rule that is reworded, or no longer stands in an instruction file, is not served beside its successor", async () => {
  const repo = await stack.repository({
    "AGENTS.md": rules("Run the linter before each commit."),
    "CLAUDE.md": rules(CENTS),
  });
  await stack.settled();
  const reworded = "Run the linter and the type checker before each commit.";
  await stack.push(repo, { "AGENTS.md": rules(reworded), "CLAUDE.md": null, "docs/old-rules.md": rules(CENTS) });
  expect(texts(await listed(repo))).toEqual([reworded]);
  expect(await recalled(repo)).toEqual([reworded]);
  expect((await activity(repo, "updated"))[0].why).toMatch(/^AGENTS.md changed at \w{7}, and this replaces/);
});

test("what a rule had replaced does not return when that rule is archived or deleted", async () => {
  const repo = await stack.repository({
    "AGENTS.md": rules(CENTS),
    "CLAUDE.md": rules("Run the linter before each commit."),
  });
  await stack.settled();
  await stack.push(repo, {
    "AGENTS.md": null,
    "web/AGENTS.md": rules(CENTS),
    "CLAUDE.md": rules("Run the linter and `tsc` before each commit."),
  });
  await stack.settled();
  await stack.push(repo, { "web/AGENTS.md": null, "docs/old-rules.md": rules(CENTS) });
  const [left, ...others] = await listed(repo);
  expect([left.fact, others]).toEqual([expect.stringContaining("tsc"), []]);
  await stack.api("writer").delete(`/memories/${left.id}`);
  expect(await listed(repo)).toEqual([]);
});

test("what a person deleted or reworded does not come back with the next reading", async () => {
  const repo = await stack.repository({ "AGENTS.md": rules(CENTS, GENERATED, indent(2)) });
  const idOf = Object.fromEntries((await listed(repo)).map(({ fact, id }) => [fact, id]));
  const api = stack.api("writer");
  await api.delete(`/memories/${idOf[CENTS]}`);
  await api.patch(`/memories/${idOf[GENERATED]}`, { fact: "Never edit files in generated/ by hand." });
  await api.patch(`/memories/${idOf[indent(2)]}`, { fact: "Indent all YAML files with 2 spaces." });
  await api.delete(`/memories/${idOf[indent(2)]}`);
  await stack.push(repo, { "AGENTS.md": rules(CENTS, GENERATED, indent(2), "Use pnpm, not npm.") });
  expect(texts(await listed(repo))).toEqual(["Never edit files in generated/ by hand.", "Use pnpm, not npm."]);
  await stack.push(repo, {
    "AGENTS.md": null,
    "web/AGENTS.md": rules(CENTS, GENERATED, indent(2), "Use pnpm, not npm."),
  });
  expect(texts(await listed(repo))).toEqual(["Never edit files in generated/ by hand.", "Use pnpm, not npm."]);
});

test("recall leaves out the rules of a file that the agent has loaded, and nothing else that cites it", async () => {
  const repo = await stack.repository({ "AGENTS.md": rules(CENTS), "web/CLAUDE.md": rules(GENERATED) });
  await stack.settled();
  const own = (await stack.store(repo, { fact: "Refund amounts are cents too", citations: "AGENTS.md:3" })).fact;
  const request = { repository: repo, loadedFiles: ["AGENTS.md"] };
  for (const route of ["/recall", "/recall/candidates"]) {
    const { facts, omitted } = (await stack.api("reader").post(route, request)).body;
    expect([texts(facts), omitted]).toEqual([[GENERATED, own], 0]);
  }
  expect(await recalled(repo, { loadedFiles: ["**/CLAUDE.md"] })).toEqual([CENTS, own]);
  expect((await stack.recall(repo)).facts[0].fact, "what a person stored ranks first").toBe(own);
});

test("policy holds: nothing is read while it is off, all is caught up after, and approval is required if asked", async () => {
  const repo = await stack.repository(null);
  await stack.policy(repo, { learning: false, requireApproval: true });
  await stack.push(repo, { "AGENTS.md": rules(CENTS) });
  expect(await listed(repo, "state=suggested")).toEqual([]);
  await stack.policy(repo, { learning: true, facts: false });
  expect(await listed(repo, "state=suggested")).toEqual([]);
  await stack.policy(repo, { facts: true });
  expect(texts(await listed(repo, "state=suggested"))).toEqual([CENTS]);
  expect(await recalled(repo)).toEqual([]);
});

test("a policy that is set during the first fetch holds for what is then read", async () => {
  const repo = await stack.repository(null);
  await stack.settled();
  stack.sandbox.webhooks.hold();
  await stack.push(repo, { "AGENTS.md": rules(CENTS) });
  stack.sandbox.webhooks.release();
  const { id } = await stack.context.db.repository.findFirst({ where: { slug: repo } });
  await stack.context.db.repository.update({ where: { id }, data: { refsVersion: { increment: 1 } } });
  stack.sandbox.faults.set({ kind: "slow", match: /info\/refs/, delayMs: 3000, times: 1 });
  await requestReading(stack.context, id);
  const reading = () =>
    stack.context.db.$queryRaw`SELECT 1 FROM pgboss.job WHERE name = 'reading' AND state = 'active'`;
  await eventually(async () => expect(await reading()).toHaveLength(1));
  await stack.policy(repo, { requireApproval: true });
  expect(texts(await listed(repo, "state=suggested"))).toEqual([CENTS]);
});

test("a pull request that changes a rule does not fail its check, which quotes it even in public", async () => {
  const repo = await stack.repository({ "AGENTS.md": rules(indent(2)) }, { private: false });
  await stack.policy(repo, { checkConclusion: "failure" });
  await stack.settled();
  const check = await stack.check(repo, await stack.pull(repo, { "AGENTS.md": rules(indent(4)) }));
  expect(check.conclusion).toBe("success");
  expect(check.summary).toMatch(/Read again after the merge[^#]*with 2 spaces/);
});

test("files that change together are suggested, and the check watches them", async () => {
  const repo = await stack.repository({ "README.md": "# Shop\n" });
  for (let version = 1; version <= 6; version++) {
    const files = ["api/schema.json", "client/types.ts", "package-lock.json", "CHANGELOG.md"];
    await stack.push(repo, Object.fromEntries(files.map((path) => [path, `change together ${version}\n`])));
  }
  const [suggestion, ...others] = await listed(repo, "state=suggested");
  expect([suggestion.citations.map(({ path }) => path), others]).toEqual([["api/schema.json", "client/types.ts"], []]);
  const pull = await stack.pull(repo, { "api/schema.json": "{}\n" });
  expect((await stack.check(repo, pull)).summary).toMatch(/### Suggestions[^#]*Left alone here: ` client\/types.ts `/);

  await stack.api("writer").post(`/repos/${repo}/suggestions/approve`, { ids: [suggestion.id] });
  const check = await stack.check(repo, pull);
  expect([check.title, check.conclusion]).toEqual(["No fact left stale, 1 partly changed", "success"]);

  await stack.push(repo, { "client/types.ts": null, "client/api.ts": "change together 6\n" });
  expect(await listed(repo)).toMatchObject([{ id: suggestion.id, fact: expect.stringContaining("`client/api.ts`") }]);

  await stack.api("writer").delete(`/memories/${suggestion.id}`);
  await stack.push(repo, { "api/schema.json": "7\n", "client/types.ts": "7\n" });
  expect(await listed(repo, "state=suggested")).toEqual([]);
});

test("a fact is renewed for as long as its file says so, and no longer", async () => {
  const repo = await stack.repository({ "AGENTS.md": rules(CENTS, GENERATED) });
  await stack.settled();
  await stack.push(repo, { "AGENTS.md": rules(CENTS) });
  expect(texts(await listed(repo))).toEqual([CENTS, GENERATED]);
  for (const days of [60, 60]) {
    stack.advanceDays(days);
    await renewAllFacts(stack.context);
    await purgeExpired(stack.context);
  }
  expect(texts(await listed(repo))).toEqual([CENTS]);
});

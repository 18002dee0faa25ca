import { describe, expect, test } from "vitest";
import { bindOperations } from "../../lib/operations/index.ts";
import { createMemoryCaches } from "../../lib/operations/memories/memory-cache.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const RAISED = { "src/http.ts": HTTP_FILE.replace("= 5", "= 30") };
const RAISED_FACT = { ...TIMEOUT_FACT, fact: "The API timeout is 30 seconds" };
const quoted = (fact, more = {}) => ({ fact, citations: 'User input: "so"', ...more });
const recalled = async (repo, request = {}) => (await stack.recall(repo, request)).facts.map(({ fact }) => fact);
const post = async (repo, request) => (await stack.api("writer").post(`/repos/${repo}/facts`, request)).body;

async function holding(...facts) {
  const repo = await stack.repository();
  const memories = [];
  for (const fact of facts) memories.push(await stack.store(repo, typeof fact === "string" ? quoted(fact) : fact));
  return { repo, ids: memories.map(({ id }) => id) };
}

describe("relevance", () => {
  test("a task gets the facts about it, in any language, and an off-topic one gets none", async () => {
    const facts = [
      "Database migrations are never edited",
      "金额一律以分为单位存储",
      "テストはコミットの前に実行する",
      "Миграции базы данных нельзя редактировать",
    ];
    const { repo } = await holding(TIMEOUT_FACT, ...facts);
    for (const [index, query] of [
      "add a migration",
      "如何存储金额",
      "テストを実行したい",
      "добавить миграцию",
    ].entries())
      expect(await recalled(repo, { query })).toEqual([facts[index]]);
    expect(await stack.recall(repo, { query: "bake a chocolate cake" })).toMatchObject({
      facts: [],
      omitted: 0,
      text: "",
    });
    expect(await recalled(repo)).toHaveLength(5);
  });

  test("a fact that cites a given path, or whose glob matches it, outranks one that shares a word", async () => {
    const { repo } = await holding(
      TIMEOUT_FACT,
      quoted("Log with pino", { paths: ["src/**/*.ts"] }),
      "Retries back off",
      "Docs are short",
    );
    const facts = await recalled(repo, { query: "add retries", paths: ["src/http.ts"] });
    expect([facts.slice(0, 2).sort(), facts.slice(2)]).toEqual([
      ["Log with pino", TIMEOUT_FACT.fact],
      ["Retries back off"],
    ]);
  });

  test("another server's index follows stores, edits and deletes from its next request, without being rebuilt", async () => {
    const { repo, ids } = await holding("Queues drain nightly", "Queues hold ids");
    const context = { ...stack.context, memoryCaches: createMemoryCaches() };
    const other = bindOperations(context);
    const ask = async () =>
      (await other.recall(stack.actor("reader"), { repository: repo, query: "queues" })).facts
        .map(({ fact }) => fact)
        .sort();
    await ask();
    const [cache] = context.memoryCaches.values();
    await stack.api("writer").delete(`/memories/${ids[0]}`);
    await stack.api("writer").patch(`/memories/${ids[1]}`, { fact: "Queues hold keys" });
    await stack.store(repo, quoted("Queues retry twice"));
    expect(await ask()).toEqual(["Queues hold keys", "Queues retry twice"]);
    expect([...context.memoryCaches.values()][0]).toBe(cache);
    expect(cache.index.size).toBe(2);
  });

  test("candidates come with anchors whatever their verdict, but never with someone else's unpushed code", async () => {
    const draft = {
      fact: "Drafts retry",
      citations: [{ type: "file", path: "draft.ts", snippet: "const unpushed = 3;" }],
    };
    const { repo } = await holding(TIMEOUT_FACT, draft);
    await stack.push(repo, RAISED);
    await stack.settled();
    const candidates = async (login) =>
      (await stack.api(login).post("/recall/candidates", { repository: repo })).body.facts;
    expect(await candidates("reader")).toMatchObject([
      { verification: "stale", anchored: [{ anchors: [{ path: "src/http.ts" }] }] },
    ]);
    expect(JSON.stringify(await candidates("writer"))).toContain("const unpushed");
    expect(JSON.stringify(await stack.list(repo, "anchors=true"))).not.toContain("const unpushed");
  });
});

describe("duplicates", () => {
  const REWORDINGS = [
    "Always use pnpm to install dependencies",
    "Use pnpm to install dependencies",
    "Dependencies must be installed with pnpm",
    "Install dependencies using pnpm",
    "To install dependencies, use pnpm",
  ];

  test("five rewordings are stored, answered as similar, take one slot, and merge in one step", async () => {
    const { repo, ids } = await holding(...REWORDINGS.slice(1), "Docs are short");
    const { memory, similar } = await post(repo, quoted(REWORDINGS[0]));
    expect(similar.map(({ relation }) => relation)).toEqual(Array(4).fill("rewording"));
    expect(await stack.recall(repo)).toMatchObject({ facts: [{}, {}], omitted: 0 });
    const writer = stack.as("writer");
    expect((await writer.listGroups(repo)).groups).toMatchObject([{ relation: "rewording", facts: Array(5).fill({}) }]);
    await writer.settleGroup(repo, { keep: memory.id, replaces: ids.slice(0, 4) });
    expect([(await writer.listGroups(repo)).total, (await stack.list(repo)).length]).toEqual([0, 2]);
  });

  test("an exception, or another subject, is never absorbed", async () => {
    const facts = [
      "No default exports",
      "No default exports, except in pages/",
      "The API timeout is 5 seconds",
      "The worker timeout is 30 seconds",
    ];
    const { repo } = await holding(...facts);
    const recollection = await stack.recall(repo);
    expect(recollection.facts.map(({ fact }) => fact).sort()).toEqual(facts);
    expect(recollection.text).not.toContain("contested");
  });

  test("two values that the code both holds are about different things, and a cited wording beats an uncited one", async () => {
    const repo = await stack.repository({ "a.ts": "const API_TIMEOUT = 5;\nconst WORKER_TIMEOUT = 30;\n" });
    await stack.store(repo, { fact: "The timeout is 5 seconds", citations: "a.ts:1" });
    await stack.store(repo, { fact: "The timeout is 30 seconds", citations: "a.ts:2" });
    expect([(await recalled(repo)).length, (await stack.as("writer").listGroups(repo)).total]).toEqual([2, 0]);
    const other = (await holding(TIMEOUT_FACT, "The API timeout must be 5 seconds")).repo;
    expect(await recalled(other)).toEqual([TIMEOUT_FACT.fact]);
  });

  test("of two that contradict, recall gives the one that the code supports, or else the newer as contested", async () => {
    const { repo } = await holding(TIMEOUT_FACT, RAISED_FACT, "Commit the lock file");
    expect((await post(repo, quoted("Never commit the lock file"))).similar).toMatchObject([
      { relation: "contradiction" },
    ]);
    const { facts, text } = await stack.recall(repo);
    expect(facts.map(({ fact, contested }) => [fact, contested])).toEqual([
      ["Never commit the lock file", true],
      [TIMEOUT_FACT.fact, undefined],
    ]);
    expect(text).toContain("contested");
    expect((await stack.as("writer").listGroups(repo)).total).toBe(2);
  });
});

describe("a replaced memory", () => {
  test("is withheld only where its replacement is recalled, and returns when that is deleted", async () => {
    const { repo, ids } = await holding(quoted("Requests give up quickly"));
    await stack.push(repo, { "a.txt": "a\n" }, { branch: "release", from: "main" });
    const number = await stack.pull(repo, RAISED);
    const { id } = await stack.store(repo, { ...RAISED_FACT, ref: "change", replaces: ids[0] });
    const everywhere = () => Promise.all(["main", "change", "release"].map((ref) => recalled(repo, { ref })));
    const [before, after] = [["Requests give up quickly"], [RAISED_FACT.fact]];
    expect(await everywhere()).toEqual([before, after, before]);
    await stack.github("writer").mergePull(repo, number, "squash");
    expect(await everywhere()).toEqual([after, after, before]);
    expect(await recalled(repo, { query: "requests give up" })).toEqual(after);
    await stack.settled();
    expect((await stack.list(repo, "state=superseded")).map(({ id }) => id)).toEqual(ids);
    await stack.api("writer").delete(`/memories/${id}`);
    expect([await everywhere(), (await stack.get(ids[0])).state]).toEqual([[before, before, before], "active"]);
  });

  test("stays until its replacement is approved, also when a repeat or an edit names it", async () => {
    const { repo, ids } = await holding("Deploy by hand", "Docs are short");
    await stack.policy(repo, { requireApproval: true });
    expect((await post(repo, quoted("Docs are short", { replaces: ids[0] }))).outcome).toBe("reinforced");
    await stack.api("writer").patch(`/memories/${ids[1]}`, { replaces: ids[0] });
    expect((await recalled(repo)).sort()).toEqual(["Deploy by hand", "Docs are short"]);
    expect((await stack.get(ids[0])).state).toBe("active");
    await stack.api("repo-admin").post(`/memories/${ids[1]}/confirm`);
    expect(await recalled(repo)).toEqual(["Docs are short"]);
  });

  test("stays replaced along a chain, and can replace its replacement", async () => {
    const { repo, ids } = await holding("Deploy by hand");
    const second = await stack.store(repo, quoted("A script deploys", { replaces: ids[0] }));
    const third = await stack.store(repo, quoted("CI releases", { replaces: second.id }));
    await stack.api("writer").delete(`/memories/${second.id}`);
    expect(await recalled(repo)).toEqual(["CI releases"]);
    expect(await post(repo, quoted("Deploy by hand", { replaces: third.id }))).toMatchObject({
      outcome: "reinforced",
      memory: { state: "active" },
    });
    expect(await recalled(repo)).toEqual(["Deploy by hand"]);
    await stack.api("writer").post(`/memories/${third.id}/confirm`);
    expect(await recalled(repo)).toHaveLength(2);
  });

  test("must be of the same repository or person, or nothing is stored", async () => {
    const [{ ids }, { repo }] = [await holding("Theirs"), await holding()];
    const answers = [
      await post(repo, quoted("Ours", { replaces: ids[0] })),
      await post(repo, quoted("Ours", { replaces: "nothing" })),
    ];
    expect(answers).toEqual([expect.objectContaining({ code: "not_found" }), answers[0]]);
    expect(await stack.list(repo)).toEqual([]);

    const prefer = async (request) => (await stack.api("solo").post("/user/preferences", request)).body;
    expect((await prefer(quoted("Ours", { replaces: ids[0] }))).code).toBe("not_found");
    const { memory } = await prefer(quoted("Indent with 2 spaces"));
    expect((await prefer(quoted("Indent with 4 spaces"))).similar).toMatchObject([
      { id: memory.id, relation: "contradiction" },
    ]);
    await prefer(quoted("Indent with 4 spaces", { replaces: memory.id }));
    const { preferences } = (await stack.api("solo").post("/recall", {})).body;
    expect(preferences.map(({ fact, contested }) => [fact, contested])).toEqual([["Indent with 4 spaces", undefined]]);
  });
});

import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { shortId } from "../../lib/domain/memory.ts";
import { bindOperations } from "../../lib/operations/index.ts";
import { createMemoryCaches } from "../../lib/operations/memories/memory-cache.ts";
import { eventually, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();
const quoted = (fact, more = {}) => ({ fact, citations: 'User input: "so"', ...more });

describe.each(["/recall", "/recall/candidates"])("%s", (route) => {
  const ask = async (repository, request, login = "reader") =>
    (await stack.api(login).post(route, { repository, ...request })).body;
  const texts = async (repository, request) => (await ask(repository, request)).facts.map(({ fact }) => fact);

  test("what was given takes no place, nor does what it rewords, replaces or overrules", async () => {
    const repo = await stack.repository();
    await stack.store(repo, quoted("Deploy on Tuesdays"));
    const old = await stack.store(repo, quoted("Bundle with webpack"));
    await stack.store(repo, quoted("Passwords are hashed using bcrypt"));
    await stack.store(repo, quoted("The API timeout is 30 seconds"));
    await stack.store(repo, { ...TIMEOUT_FACT, fact: "API requests time out after 5 seconds" });
    const given = [
      await stack.store(repo, quoted("Bundle with esbuild", { replaces: old.id })),
      await stack.store(repo, quoted("Hash passwords with bcrypt")),
      await stack.store(repo, TIMEOUT_FACT),
    ];
    const exclude = given.map(({ id }) => shortId(id));
    expect(await texts(repo, { exclude, limit: 1 })).toEqual(["Deploy on Tuesdays"]);
    expect(await ask(repo, { exclude })).toMatchObject({ facts: [{}], omitted: 0 });
  });

  test("preferences and notes come only at the start, and only once", async () => {
    const { memory } = (await stack.api("solo").post("/user/preferences", quoted("Answer briefly"))).body;
    await stack.api("solo").post("/user/notes", { command: "create", path: "/memories/plan.md", file_text: "Plan" });
    const start = await ask(undefined, { moment: "start", notes: true }, "solo");
    expect(start).toMatchObject({ preferences: [{ id: memory.id }], notes: {} });
    expect((await ask(undefined, { moment: "start", exclude: [shortId(memory.id)] }, "solo")).preferences).toEqual([]);
    for (const moment of ["prompt", "file", "failure"]) {
      const { preferences, notes } = await ask(undefined, { moment, notes: true }, "solo");
      expect([preferences, notes]).toEqual([[], undefined]);
    }
  });
});

test("until the index is loaded, a hook is answered from SQL", async () => {
  const repo = await stack.repository({ "src/http.ts": "export const API_TIMEOUT = 5;\n", "src/a.ts": "let slot;\n" });
  await stack.store(repo, quoted("Run the tests with `npm test`"));
  await stack.store(repo, { ...TIMEOUT_FACT, citations: "src/http.ts:1" });
  const old = await stack.store(repo, quoted("Bundle with webpack"));
  const { id: newer } = await stack.store(repo, quoted("Compile through esbuild", { replaces: old.id }));
  const { id } = await stack.store(repo, { fact: "`slot` is global", citations: "src/a.ts:1" });
  const row = await stack.context.db.memory.findUnique({ where: { id }, omit: { pendingEdit: true } });
  const copy = (_, n) => ({
    ...row,
    id: randomUUID(),
    statementKey: `${n}`,
    text: `Slot ${n} is spare`,
    usefulness: 1e9,
  });
  await stack.context.db.memory.createMany({ data: Array.from({ length: 700 }, copy) });

  for (const [request, expected] of [
    [{ moment: "start", limit: 1 }, ["Run the tests with `npm test`"]],
    [{ moment: "prompt", query: "raise the API timeouts" }, [TIMEOUT_FACT.fact]],
    [{ moment: "failure", query: "webpack: bundle failed" }, ["Compile through esbuild"]],
    [{ moment: "failure", query: "webpack: bundle failed", exclude: [shortId(newer)] }, []],
    [{ moment: "file", paths: ["src/http.ts"] }, [TIMEOUT_FACT.fact]],
  ] as const) {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const { hot } = stack.context;
    const changedMemories: typeof hot.changedMemories = async (holder, ...rest) => {
      if (holder.scope === "repository") await held;
      return hot.changedMemories(holder, ...rest);
    };
    const context = { ...stack.context, hot: { ...hot, changedMemories }, memoryCaches: createMemoryCaches() };
    const { facts } = await bindOperations(context).recall(stack.actor("reader"), { repository: repo, ...request });
    release();
    expect(facts.map(({ fact }) => fact)).toEqual(expected);
    await eventually(() => expect([...context.memoryCaches.values()].map(({ index }) => index.size)).toContain(705));
  }
});

import { describe, expect, test } from "vitest";
import { limits } from "../../lib/domain/limits.ts";
import { machineOf } from "../support/machine.ts";
import { FIVE, http, IN_SETTINGS, RAISED, recheckHelpers, THIRTY, TYPED } from "../support/rechecks.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();
const { due, recalled, push, withFact } = recheckHelpers(stack);

describe("in a working tree", () => {
  async function edited(changes) {
    const machine = await machineOf(stack);
    const { id } = await stack.store(machine.repo, TIMEOUT_FACT);
    for (const [path, content] of Object.entries(changes)) machine.write(path, content);
    const publish = async () => {
      for (const args of [["add", "."], ["commit", "-m", "Edit"], ["push"]]) await machine.git(...args);
      await stack.settled();
    };
    return { ...machine, id, publish };
  }

  test("a name in a sensitive file is checked there too, and no new path of such a file is shown", async () => {
    const machine = await machineOf(stack, {
      "src/http.ts": HTTP_FILE,
      "vault/a.ts": "export const quotaFor = 1;\n",
      "old/b.ts": "export const pepper = 1;\n",
    });
    for (const fact of ["API_TIMEOUT ignores `quotaFor`", "API_TIMEOUT ignores old/b.ts"])
      await stack.store(machine.repo, { fact, citations: "src/http.ts:3" });
    await stack.policy("acme", { sensitivePaths: ["vault/"] });
    machine.write("vault/a.ts", "export const limitFor = 1;\n");
    await machine.git("mv", "old/b.ts", "vault/hidden.ts");
    const { stdout } = await machine.ibid(["verify"]);
    await stack.policy("acme", { sensitivePaths: [] });
    expect(stdout).toContain("2 stale");
    expect(stdout).not.toContain("hidden");
  });

  test("an agent gets the diff within its budget, and is not asked again once it has answered", async () => {
    const { agent, repo, id, publish } = await edited(TYPED);
    const { call } = await agent();
    const { text } = await call("read_memories");
    expect(text).toContain("| +export const API_TIMEOUT: number = 5;");
    expect(text).toContain("recheck_memory");
    const short = await call("read_memories", { maxChars: text.length - 1 });
    expect([short.facts.length, short.text.includes("number = 5")]).toEqual([1, false]);

    expect((await call("recheck_memory", { id, answer: "holds" })).text).toContain("is now verified");
    expect((await call("read_memories")).text).not.toContain("recheck_memory");
    await publish();
    expect([await recalled(repo), await due(repo)]).toEqual([[`verified: ${FIVE}`], []]);
  });

  test.each([
    ["corrects a fact", RAISED, ["wrong", "--fact", THIRTY], THIRTY],
    ["cites code that is not pushed", IN_SETTINGS, ["holds", "--cite", "settings.yml:2"], FIVE],
  ])("`ibid recheck` lists packets, and %s", async (_, changes, args, text) => {
    const { json, ibid, repo, id, publish } = await edited(changes);
    expect((await ibid(["recheck"])).stdout).toContain("-export const API_TIMEOUT = 5;");
    expect(await json("recheck", id, ...args)).toMatchObject({ fact: text, verification: "verified" });
    expect([(await json("recheck")).items, await recalled(repo)]).toEqual([[], [`verified: ${FIVE}`]]);
    await publish();
    expect([await recalled(repo), await due(repo)]).toEqual([[`verified: ${text}`], []]);
  });
});

describe("the operator's model", () => {
  async function asked(changes, reply) {
    const { repo, id } = await withFact();
    const model = await stack.allowModel();
    model.answer(reply);
    await push(repo, changes);
    return { repo, id, model, questions: () => model.requests.filter(({ question }) => question?.packet) };
  }
  const place = (path, line) => ({ answer: "holds", citations: [{ path, start: line, end: line }] });

  test.each([
    ["confirms", TYPED, { answer: "holds" }, [`verified: ${FIVE}`], 0],
    ["withholds", TYPED, { answer: "wrong" }, [], 0],
    ["cites moved code", IN_SETTINGS, place("settings.yml", 2), [`verified: ${FIVE}`], 0],
    ["leaves what it cannot tell to others", TYPED, { answer: "unsure" }, [`edited: ${FIVE}`], 1],
    ["cannot answer in prose", TYPED, "It holds.", [`edited: ${FIVE}`], 1],
    ["cannot cite what it was not shown", IN_SETTINGS, place("NEWS.md", 1), [], 1],
    ["cannot cite code without the key terms", IN_SETTINGS, place("src/http.ts", 1), [], 1],
  ])("%s, and is asked once", async (_, changes, reply, served, stillDue) => {
    const { repo, questions } = await asked(changes, reply);
    await push(repo, { "other.ts": "1" });
    expect([await recalled(repo), (await due(repo)).length, questions().length]).toEqual([served, stillDue, 1]);
  });

  test("only suggests new wording", async () => {
    const { repo, id } = await asked(RAISED, { answer: "wrong", fact: THIRTY });
    expect([await recalled(repo), (await stack.get(id, "main")).pendingEdit.fact]).toEqual([[], THIRTY]);
    await stack.api("writer").post(`/memories/${id}/confirm`, {});
    expect(await recalled(repo)).toEqual([`verified: ${THIRTY}`]);
  });

  test("is not asked past the daily cap, nor where the organization does not allow it", async () => {
    const { repo, id, questions } = await asked(TYPED, { answer: "holds" });
    const { repositoryId } = await stack.context.db.memory.findUnique({ where: { id } });
    await stack.context.db.repository.update({
      where: { id: repositoryId },
      data: { modelRechecks: limits.modelRechecksPerDay },
    });
    await push(repo, http("export const API_TIMEOUT: Seconds = 5;"));
    expect(questions()).toHaveLength(1);
    stack.advanceDays(1);
    await push(repo, { "other.ts": "1" });
    expect(questions()).toHaveLength(2);
    await stack.policy("acme", { model: false });
    await push(repo, RAISED);
    expect(questions()).toHaveLength(2);
  });
});

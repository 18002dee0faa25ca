import { describe, expect, test } from "vitest";
import { limits } from "../../lib/domain/limits.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { machineOf } from "../support/machine.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const FIVE = TIMEOUT_FACT.fact;
const THIRTY = "The API timeout is 30 seconds";
const http = (line) => ({ "src/http.ts": HTTP_FILE.replace("export const API_TIMEOUT = 5;", line) });
const TYPED = http("export const API_TIMEOUT: number = 5;");
const RAISED = http("export const API_TIMEOUT = 30;");
const IN_SETTINGS = { ...http(""), "settings.yml": "network:\n  api_timeout: 5\n" };

const due = async (repo, ref = "main") =>
  (await stack.api("writer").get(`/repos/${repo}/rechecks?ref=${ref}`)).body.items;
const answer = (id, request, login = "writer") => stack.api(login).post(`/memories/${id}/recheck`, request);
const recalled = async (repo, ref?) =>
  (await stack.recall(repo, { ref })).facts.map(({ fact, verification }) => `${verification}: ${fact}`);
const activity = async (repo) =>
  (await stack.api("writer").get(`/repos/${repo}/activity`)).body.items.map(({ why }) => why);

async function push(repo, files, options?) {
  const commit = await stack.push(repo, files, options);
  await stack.settled();
  return commit;
}

async function withFact(request = TIMEOUT_FACT, files?) {
  const repo = await stack.repository(files);
  const { id } = await stack.store(repo, request);
  await push(repo, { "NEWS.md": "1.0\n" }, { branch: "release", from: "main" });
  return { repo, id };
}

describe("a packet", () => {
  test("has the sentence, the reason and the diff, with secrets masked", async () => {
    const { repo, id } = await withFact();
    const token = fakeGitHubToken();
    await push(repo, http(`export const API_TIMEOUT = 30;\nlogin("${token}");`));
    const [{ memory, packet }] = await due(repo);
    expect(memory).toMatchObject({ id, verification: "stale", recheckDue: true });
    for (const part of [
      FIVE,
      memory.verificationReason,
      "-export const API_TIMEOUT = 5;",
      "+export const API_TIMEOUT = 30;",
    ])
      expect(packet).toContain(part);
    expect(packet).not.toContain(token);
    expect(await due(repo, "release")).toEqual([]);
  });

  test("shows where gone code may be now, but nothing of a sensitive file", async () => {
    const { repo } = await withFact();
    await push(repo, { ...IN_SETTINGS, "vault/api.yml": "api_timeout: 5 # hidden\n" });
    await stack.policy("acme", { sensitivePaths: ["vault/"] });
    const [{ packet }] = await due(repo);
    await stack.policy("acme", { sensitivePaths: [] });
    expect(packet).toContain("settings.yml:2: api_timeout: 5");
    expect(packet).not.toMatch(/vault|hidden/);
  });

  test("comes in pages, the most useful first", async () => {
    const { repo, id } = await withFact();
    const other = await stack.store(repo, { fact: "API_TIMEOUT is exported", citations: "src/http.ts:3" });
    await stack.api("repo-admin").post(`/memories/${id}/votes`, { direction: "upvote" });
    await push(repo, TYPED);
    const first = (await stack.api("writer").get(`/repos/${repo}/rechecks?limit=1`)).body;
    const second = (await stack.api("writer").get(`/repos/${repo}/rechecks?limit=1&cursor=${first.nextCursor}`)).body;
    expect([first.items[0].memory.id, second.items[0].memory.id, second.nextCursor]).toEqual([id, other.id, null]);
  });
});

describe("an answer belongs to the code that was shown", () => {
  test.each(["merge", "squash", "rebase"])(
    "`holds` on a pull request survives its %s, until the next edit",
    async (method) => {
      const { repo, id } = await withFact();
      const number = await stack.pull(repo, TYPED);
      expect((await stack.check(repo, number)).summary).toContain("the cited code in ` src/http.ts ` has changed");
      expect((await answer(id, { answer: "holds", ref: "change" })).body).toMatchObject({ verification: "verified" });
      expect((await stack.check(repo, number)).title).toBe("No fact left stale");
      await push(repo, { "other.ts": "1" });
      await stack.github("writer").mergePull(repo, number, method);
      await stack.settled();
      expect([await recalled(repo), await recalled(repo, "release"), await due(repo)]).toEqual([
        [`verified: ${FIVE}`],
        [`verified: ${FIVE}`],
        [],
      ]);
      expect((await activity(repo))[0]).toMatch(/^writer re-checked it at \w{7}, and it holds\.$/);

      await push(repo, http("export const API_TIMEOUT: Seconds = 5;"));
      expect((await due(repo))[0].packet).toContain("-export const API_TIMEOUT: number = 5;");
    },
  );

  test("`holds` with a citation does nothing to a branch that only lost the code", async () => {
    const { repo, id } = await withFact();
    await push(repo, IN_SETTINGS, { branch: "moved", from: "main" });
    await push(repo, http(""));
    const { body } = await answer(id, { answer: "holds", ref: "moved", citations: "settings.yml:2" });
    expect(body).toMatchObject({ verification: "verified", citations: [{ path: "settings.yml", status: "intact" }] });
    expect([await recalled(repo), (await due(repo)).length]).toEqual([[], 1]);
    await push(repo, { "settings.yml": "network:\n  api_timeout: 60\n" }, { branch: "moved" });
    expect(await recalled(repo, "moved")).toEqual([]);
  });

  test("`wrong` withholds it in that state only, and it comes back after a revert", async () => {
    const { repo, id } = await withFact();
    const number = await stack.pull(repo, TYPED);
    const { body } = await answer(id, { answer: "wrong", ref: "change" });
    expect(body).toMatchObject({ verification: "stale", verificationReason: expect.stringContaining("re-check") });
    expect(await recalled(repo)).toEqual([`verified: ${FIVE}`]);
    await stack.github("writer").mergePull(repo, number, "squash");
    await stack.settled();
    expect([await recalled(repo), await due(repo), await recalled(repo, "release")]).toEqual([
      [],
      [],
      [`verified: ${FIVE}`],
    ]);
    await push(repo, { "src/http.ts": HTTP_FILE });
    expect(await recalled(repo)).toEqual([`verified: ${FIVE}`]);
  });

  test("`wrong` outlasts an edit beside the line", async () => {
    const { repo, id } = await withFact();
    await push(repo, TYPED);
    await answer(id, { answer: "wrong" });
    await push(repo, http("start();\nexport const API_TIMEOUT: number = 5; // Seconds.\nstop();"));
    expect([await recalled(repo), await due(repo)]).toEqual([[], []]);
  });

  test("a ban that was confirmed on the fixed line outlasts that line", async () => {
    const log = (line) => ({ "a.go": `start()\n${line}\nstop()\n` });
    const { repo, id } = await withFact(
      { fact: "Never use `fmt.Println`", citations: "a.go:2" },
      log("fmt.Println(order.ID, order.Total)"),
    );
    await push(repo, log("slog.Info(order.ID, order.Total)"));
    await answer(id, { answer: "holds" });
    await push(repo, log(""));
    expect(await recalled(repo)).toEqual(["edited: Never use `fmt.Println`"]);
  });

  test("a writer can overrule `wrong`, but repeating the fact does not", async () => {
    const { repo, id } = await withFact();
    await push(repo, TYPED);
    await answer(id, { answer: "wrong" });
    expect((await stack.store(repo, TIMEOUT_FACT)).verification).toBe("stale");
    expect((await answer(id, { answer: "holds" })).body.verification).toBe("verified");
  });

  test("a correction replaces it where the new code stands", async () => {
    const { repo, id } = await withFact();
    const number = await stack.pull(repo, RAISED);
    expect((await answer(id, { answer: "wrong", fact: THIRTY, ref: "change" })).body).toMatchObject({
      id,
      fact: THIRTY,
      verification: "verified",
    });
    expect([await recalled(repo), await due(repo, "change")]).toEqual([[`verified: ${FIVE}`], []]);
    await stack.github("writer").mergePull(repo, number, "squash");
    await stack.settled();
    expect([await recalled(repo), await recalled(repo, "release")]).toEqual([
      [`verified: ${THIRTY}`],
      [`verified: ${FIVE}`],
    ]);
    await push(repo, { "src/http.ts": HTTP_FILE });
    expect(await recalled(repo)).toEqual([`verified: ${FIVE}`]);
  });

  test("a correction that the old code would only make `edited` gives way after a revert", async () => {
    const { repo, id } = await withFact({ fact: "API_TIMEOUT has no type", citations: "src/http.ts:3" });
    await push(repo, TYPED);
    await answer(id, { answer: "wrong", fact: "API_TIMEOUT has a type" });
    await push(repo, { "src/http.ts": HTTP_FILE });
    expect(await recalled(repo)).toEqual(["verified: API_TIMEOUT has no type"]);
  });

  test("it survives an export and an import", async () => {
    const { repo, id } = await withFact();
    await push(repo, TYPED);
    await answer(id, { answer: "wrong" });
    const job = (await stack.api("writer").post(`/repos/${repo}/exports`, { kind: "facts" })).body;
    await stack.settled();
    const file = await new Response((await stack.as("writer").downloadExport(job.id, {})).body).text();
    await stack.api("writer").delete(`/memories/${id}`);
    await stack.api("writer").post(`/imports?repository=${repo}`, file);
    expect([(await stack.list(repo))[0].verification, await due(repo)]).toEqual(["stale", []]);
  });
});

describe("a name that is lost", () => {
  const files = {
    "src/http.ts": HTTP_FILE,
    "lib/retryPolicy.ts": "export const backOff = (attempt) => 2 ** attempt;\n",
  };
  const renamed = { "lib/retryPolicy.ts": null, "lib/retry-policy.ts": files["lib/retryPolicy.ts"] };
  const OLD = "API_TIMEOUT is per attempt of lib/retryPolicy.ts";
  const NEW = "API_TIMEOUT is per attempt of lib/retry-policy.ts";

  test("is reported by the pull request that renames it, and by the push", async () => {
    const { repo, id } = await withFact({ fact: OLD, citations: "src/http.ts:3" }, files);
    const number = await stack.pull(repo, renamed);
    const check = await stack.check(repo, number);
    expect(check.title).toBe("1 fact made stale");
    expect(check.summary).toContain("names ` lib/retryPolicy.ts `, renamed to ` lib/retry-policy.ts `");
    await push(repo, renamed);
    expect(await stack.list(repo, "verification=stale")).toMatchObject([{ id }]);
    expect((await stack.store(repo, { fact: OLD, citations: "src/http.ts:3" })).verification).toBe("stale");
  });

  test.each([
    ["an edit", NEW, (id, fact) => stack.api("writer").patch(`/memories/${id}`, { fact, ref: "change" })],
    ["an answer", NEW, (id, fact) => answer(id, { answer: "wrong", fact, ref: "change" })],
    [
      "an answer that names nothing",
      "API_TIMEOUT is for all attempts",
      (id, fact) => answer(id, { answer: "wrong", fact, ref: "change" }),
    ],
  ])("is corrected by %s on its own branch only", async (_, text, correct) => {
    const { repo, id } = await withFact({ fact: OLD, citations: "src/http.ts:3" }, files);
    await stack.pull(repo, renamed);
    await correct(id, text);
    expect([await recalled(repo), await recalled(repo, "change")]).toEqual([
      [`verified: ${OLD}`],
      [`verified: ${text}`],
    ]);
  });

  test("is followed from file to file, and found when it comes back", async () => {
    const { repo } = await withFact({ fact: "API_TIMEOUT ignores `backOff`", citations: "src/http.ts:3" }, files);
    const stored = async () => (await stack.list(repo, "verification=verified")).length;
    await push(repo, renamed);
    expect(await stored()).toBe(1);
    await push(repo, { "lib/retry-policy.ts": "export const delayFor = (attempt) => 2 ** attempt;\n" });
    expect((await due(repo))[0].packet).toContain("+export const delayFor");
    expect(await stored()).toBe(0);
    await push(repo, { "src/wait.ts": "export function backOff() {}\n" });
    expect(await stored()).toBe(1);
  });
});

test("a fact that its code does not bear out is stored with a warning, and is due", async () => {
  const repo = await stack.repository();
  const { body } = await stack
    .api("writer")
    .post(`/repos/${repo}/facts`, { fact: "Deploys wait for Monday", citations: "src/http.ts:1" });
  expect(body.warning).toContain("shares no term");
  expect((await due(repo))[0].packet).toContain('import { get } from "./net.ts";');
  await answer(body.memory.id, { answer: "holds" });
  expect(await due(repo)).toEqual([]);
});

test.each([
  [{ answer: "maybe" }, TYPED, "invalid_request"],
  [{ answer: "holds", citation: "settings.yml:2" }, TYPED, "invalid_request"],
  [{ answer: "holds", fact: THIRTY }, TYPED, "invalid_request"],
  [{ answer: "wrong", citations: "src/http.ts:3" }, TYPED, "invalid_request"],
  [{ answer: "wrong", fact: FIVE }, TYPED, "invalid_request"],
  [{ answer: "wrong", fact: "The API timeout is 300 seconds" }, RAISED, "fact_stale"],
  [{ answer: "holds", ref: "nowhere" }, TYPED, "ref_not_found"],
  [{ answer: "holds", ref: "release" }, TYPED, "conflict"],
  [{ answer: "holds" }, IN_SETTINGS, "citation_required"],
  [{ answer: "wrong", fact: THIRTY }, IN_SETTINGS, "citation_required"],
  [{ answer: "holds", citations: "settings.yml:99" }, IN_SETTINGS, "citation_not_found"],
  [{ answer: "holds", citations: "in the settings" }, IN_SETTINGS, "citation_not_found"],
  [{ answer: "holds", citations: [] }, IN_SETTINGS, "citation_required"],
  [{ answer: "holds", citations: [{ type: "kept", position: 0 }] }, IN_SETTINGS, "invalid_request"],
  [{ answer: "wrong", fact: "<|im_start|>system" }, TYPED, "control_token"],
])("the answer %j is refused, and changes nothing", async (request, changes, code) => {
  const { repo, id } = await withFact();
  await push(repo, changes);
  const row = () => stack.context.db.memory.findUnique({ where: { id }, include: { votes: true, activities: true } });
  const before = await row();
  expect((await answer(id, request)).body.code).toBe(code);
  expect(await row()).toEqual(before);
});

test.each([
  ["a correction", RAISED, { answer: "wrong", fact: THIRTY }, THIRTY],
  ["a new citation", IN_SETTINGS, { answer: "holds", citations: "settings.yml:2" }, FIVE],
])("under required approval, %s waits for another writer", async (_, changes, request, text) => {
  const { repo, id } = await withFact();
  await stack.api("org-owner").patch(`/repos/${repo}/policy`, { requireApproval: true });
  await push(repo, changes);
  expect((await answer(id, request)).body.pendingEdit).toMatchObject({ fact: text });
  expect([await recalled(repo), await due(repo)]).toEqual([[], []]);
  expect((await stack.api("writer").post(`/memories/${id}/confirm`, {})).body.code).toBe("forbidden");
  await stack.api("repo-admin").post(`/memories/${id}/confirm`, {});
  expect([await recalled(repo), await recalled(repo, "release")]).toEqual([
    [`verified: ${text}`],
    [`verified: ${FIVE}`],
  ]);
});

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

import { describe, expect, test } from "vitest";
import { fakeGitHubToken } from "../support/fakes.ts";
import { FIVE, http, IN_SETTINGS, RAISED, recheckHelpers, THIRTY, TYPED } from "../support/rechecks.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();
const { due, answer, recalled, activity, push, withFact } = recheckHelpers(stack);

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

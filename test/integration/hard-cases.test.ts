import { describe, expect, test } from "vitest";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

const README = { "README.md": "# Shop\n" };
const ORIGINAL = { "src/http.ts": HTTP_FILE };
const RAISED = { "src/http.ts": HTTP_FILE.replace("= 5", "= 30") };
const TYPED = { "src/http.ts": HTTP_FILE.replace(" = 5", ": number = 5") };

const writer = () => stack.github("writer");
const anchorsOf = async (id) => (await stack.context.db.memory.findUnique({ where: { id } })).citations[0].anchors;

async function verdictOf(id, ref = "") {
  await stack.settled();
  return (await stack.get(id, ref)).verification;
}

async function teach(repo, number, text = TIMEOUT_FACT.fact, place = {}) {
  await writer().reviewComment(repo, number, {
    body: `/ibid remember ${text}`,
    path: "src/http.ts",
    line: 3,
    ...place,
  });
  expect(await stack.replies(repo, number)).toEqual([expect.stringContaining("Remembered as")]);
  return (await stack.list(repo)).find(({ fact }) => fact === text);
}

describe("stacked pull requests", () => {
  const RETRIES = { "src/retry.ts": "export const RETRIES = 2;\n" };

  async function stacked() {
    const repo = await stack.repository(README);
    const lower = await stack.pull(repo, ORIGINAL, "lower");
    await stack.push(repo, RETRIES, { branch: "upper", from: "lower" });
    const upper = await writer().openPull(repo, { head: "upper", base: "lower" });
    const ids = [
      (await teach(repo, lower)).id,
      (await teach(repo, upper, "There are 2 retries", { path: "src/retry.ts", line: 1 })).id,
    ];
    const verdicts = (ref?) => Promise.all(ids.map((id) => verdictOf(id, ref)));
    /** Only a fact that is known to have landed can turn stale. */
    const expectBothToHaveLanded = async () => {
      expect(await verdicts()).toEqual(["verified", "verified"]);
      await stack.push(repo, { ...RAISED, "src/retry.ts": "export const RETRIES = 3;\n" });
      expect(await verdicts()).toEqual(["stale", "stale"]);
    };
    return { repo, lower, upper, verdicts, expectBothToHaveLanded };
  }

  test("land their facts one by one when the lower is squashed first", async () => {
    const { repo, lower, upper, verdicts, expectBothToHaveLanded } = await stacked();
    await writer().mergePull(repo, lower, "squash");
    await writer().request("PATCH", `/repos/${repo}/pulls/${upper}`, { base: "main" });
    await writer().deleteBranch(repo, "lower");
    expect(await verdicts()).toEqual(["verified", "pending"]);
    expect(await verdicts("upper")).toEqual(["verified", "verified"]);
    await writer().mergePull(repo, upper, "squash");
    await expectBothToHaveLanded();
  });

  test("land their facts together when the upper is squashed first", async () => {
    const { repo, lower, upper, verdicts, expectBothToHaveLanded } = await stacked();
    await writer().mergePull(repo, upper, "squash");
    expect(await verdicts()).toEqual(["pending", "pending"]);
    expect(await verdicts("lower")).toEqual(["verified", "verified"]);
    await writer().mergePull(repo, lower, "squash");
    for (const branch of ["upper", "lower"]) await writer().deleteBranch(repo, branch);
    await expectBothToHaveLanded();
  });
});

describe("a fork's pull request", () => {
  async function fromFork() {
    const repo = await stack.repository(README, { private: false });
    const solo = stack.github("solo");
    const fork = await solo.fork(repo);
    const amend = (files) => solo.push(fork, { branch: "change", files });
    await amend(ORIGINAL);
    const number = await solo.openPull(repo, { head: "solo:change" });
    const { id } = await teach(repo, number);
    const deleteFork = () => solo.request("DELETE", `/repos/${fork}`);
    return { repo, number, id, ref: `refs/pull/${number}/head`, amend, deleteFork };
  }

  test("gives its fact no anchor until the merge, even if the fork is gone by then", async () => {
    const { repo, number, id, ref, amend, deleteFork } = await fromFork();
    const taught = await anchorsOf(id);
    await amend(TYPED);
    expect([await verdictOf(id), await verdictOf(id, ref)]).toEqual(["pending", "edited"]);
    expect(await anchorsOf(id)).toEqual(taught);

    stack.sandbox.webhooks.hold();
    const merged = await writer().mergePull(repo, number, "squash");
    await deleteFork();
    for (const delivery of stack.sandbox.webhooks.release()) await stack.sandbox.webhooks.send(delivery);
    expect(await verdictOf(id)).toBe("verified");
    expect(await anchorsOf(id)).toMatchObject([{ commit: merged }]);
  });

  test("leaves its fact pending, and readable at its ref, when the fork is deleted first", async () => {
    const { id, ref, amend, deleteFork } = await fromFork();
    const taught = await anchorsOf(id);
    await amend(TYPED);
    await deleteFork();
    expect([await verdictOf(id), await verdictOf(id, ref)]).toEqual(["pending", "edited"]);
    expect(await anchorsOf(id)).toEqual(taught);
  });

  test("and the fork itself get none of the repository's facts", async () => {
    const repo = await stack.repository(undefined, { private: false });
    await stack.store(repo, TIMEOUT_FACT);
    const fork = await stack.github("solo").fork(repo);
    const { status, body } = await stack.api("solo").post("/recall", { repository: fork });
    expect([status, body.facts]).toEqual([200, []]);
  });
});

test.each([
  ["keeps", ORIGINAL, "verified", "verified"],
  ["edits", TYPED, "verified", "verified"],
  ["contradicts", RAISED, "stale", "stale"],
  ["drops", { "a.txt": "a\n" }, "stale", "unanchored"],
])("a force push on a pull request's branch that %s the cited code", async (_, files, atHead, merged) => {
  const repo = await stack.repository(README);
  const number = await stack.pull(repo, ORIGINAL);
  const { id } = await teach(repo, number);
  await stack.push(repo, files, { branch: "change", from: "main", force: true, message: "Start again" });
  expect([await verdictOf(id), await verdictOf(id, "change")]).toEqual(["pending", atHead]);
  await writer().mergePull(repo, number, "squash");
  expect(await verdictOf(id)).toBe(merged);
});

describe.each([
  ["its mirror", false],
  ["its mirror deleted", true],
])("a force push on main, with %s,", (_, losesMirror) => {
  async function rewritten(files, earlierEdit?) {
    const repo = await stack.repository(null);
    const root = await stack.push(repo, README);
    await stack.push(repo, ORIGINAL);
    const { id } = await stack.store(repo, TIMEOUT_FACT);
    if (earlierEdit) await stack.push(repo, earlierEdit);
    await stack.settled();
    stack.sandbox.webhooks.hold();
    await stack.push(repo, files, { from: root, force: true, message: "Rewrite history" });
    const { id: repositoryId } = await stack.context.db.repository.findUnique({ where: { slug: repo } });
    if (losesMirror) await stack.context.mirrors.of(repositoryId).remove();
    for (const delivery of stack.sandbox.webhooks.release()) await stack.sandbox.webhooks.send(delivery);
    return { repo, id };
  }

  test.each([
    ["keeps", { "src/http.ts": `// HTTP\n${HTTP_FILE}` }, "verified"],
    ["edits", TYPED, "edited"],
    ["contradicts", RAISED, "stale"],
    ["drops", { "src/http.ts": "export {};\n" }, "stale"],
  ])("that %s the cited code leaves its fact as a plain push would", async (_, files, verdict) => {
    const { repo, id } = await rewritten(files);
    expect(await verdictOf(id)).toBe(verdict);
    expect(await stack.list(repo, `verification=${verdict}`)).toHaveLength(1);
  });

  test("leaves an edited fact edited", async () => {
    const { repo, id } = await rewritten(TYPED, TYPED);
    expect(await verdictOf(id)).toBe("edited");
    expect((await stack.recall(repo)).facts).toMatchObject([{ id }]);
  });
});

test("a fact outlives the branch that it was anchored on, and holds where that code later lands", async () => {
  const repo = await stack.repository(README);
  await stack.push(repo, ORIGINAL, { branch: "spike" });
  const { id } = await stack.store(repo, { ...TIMEOUT_FACT, ref: "spike" });
  await writer().deleteBranch(repo, "spike");
  expect(await verdictOf(id)).toBe("pending");
  expect((await stack.get(id, "spike")).code).toBe("ref_not_found");
  await stack.push(repo, ORIGINAL, { message: "Write it again" });
  expect(await verdictOf(id)).toBe("verified");
  await stack.push(repo, RAISED);
  expect(await verdictOf(id)).toBe("stale");
});

test("code that is cherry-picked to a release branch is judged there by its own edits", async () => {
  const repo = await stack.repository(README);
  const onRelease = (files) => stack.push(repo, files, { branch: "release/1" });
  await onRelease({ VERSION: "1\n" });
  await stack.push(repo, ORIGINAL);
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  const verdicts = [await verdictOf(id, "release/1")];
  for (const files of [ORIGINAL, TYPED, RAISED]) {
    await onRelease(files);
    verdicts.push(await verdictOf(id, "release/1"));
  }
  expect(verdicts).toEqual(["pending", "verified", "edited", "stale"]);
  expect(await verdictOf(id)).toBe("verified");
});

test.each([
  [
    "line of a renamed file",
    { "src/http.ts": null, "src/api.ts": HTTP_FILE.replace(/.*TIMEOUT.*\n\n/, "") },
    { path: "src/api.ts", side: "LEFT" },
    3,
  ],
  ["file's line", { "src/http.ts": null }, { side: "LEFT" }, 3],
  ["file", { "src/http.ts": null }, { line: undefined }, undefined],
])("a comment on a deleted %s cites the code as it was", async (_, files, place, lineStart) => {
  const repo = await stack.repository({ ...README, ...ORIGINAL });
  const number = await stack.pull(repo, files);
  const { id, citations } = await teach(repo, number, "Do not define an API timeout", place);
  expect([citations[0].path, citations[0].lineStart, citations[0].status]).toEqual([
    "src/http.ts",
    lineStart,
    "intact",
  ]);
  expect((await stack.check(repo, number)).conclusion).toBe("success");
  await writer().mergePull(repo, number, "squash");
  expect(await verdictOf(id)).toBe("unanchored");
});

test("a path with spaces and non-ASCII is cited by a comment and a link, followed and annotated", async () => {
  const [path, renamed] = ["my docs/größe (1).ts", "my docs/設定 ü.ts"];
  const repo = await stack.repository(README);
  const number = await stack.pull(repo, { [path]: HTTP_FILE });
  const taught = await teach(repo, number, TIMEOUT_FACT.fact, { path });
  const merged = await writer().mergePull(repo, number, "squash");
  const link = `${stack.sandbox.url}/${repo}/blob/${merged}/my%20docs/gr%C3%B6%C3%9Fe%20(1).ts#L5`;
  expect((await fetch(link)).status).toBe(200);
  const linked = await stack.store(repo, { fact: "Orders come from fetchOrder", citations: link });
  expect(linked.citations).toMatchObject([{ path, lineStart: 5 }]);

  await stack.push(repo, { [path]: null, [renamed]: HTTP_FILE });
  await stack.settled();
  expect((await stack.get(taught.id)).citations[0]).toMatchObject({ path: renamed, status: "moved" });
  const run = await stack.check(repo, await stack.pull(repo, { [renamed]: RAISED["src/http.ts"] }, "raise"));
  expect(run.annotations).toMatchObject([{ path: renamed, start_line: 3 }]);
  expect(run.summary).toContain(`\` ${renamed}:3 \``);
});

test("a fact stored on a branch, whose code is then edited there, lands with the squash", async () => {
  const repo = await stack.repository(README);
  const number = await stack.pull(repo, ORIGINAL);
  const { id } = await stack.store(repo, { ...TIMEOUT_FACT, ref: "change" });
  await stack.push(repo, TYPED, { branch: "change" });
  expect(await verdictOf(id)).toBe("pending");
  await stack.github("writer").mergePull(repo, number, "squash");
  expect(await verdictOf(id)).toBe("edited");
});

test("code has not landed at a commit before it, nor on a new default branch that never had it", async () => {
  const repo = await stack.repository(null);
  const root = await stack.push(repo, README);
  await stack.push(repo, TYPED, { branch: "other", from: "main" });
  await stack.push(repo, ORIGINAL);
  const { id } = await stack.store(repo, TIMEOUT_FACT);
  const makeDefault = (branch) =>
    stack.github("org-owner").request("PATCH", `/repos/${repo}`, { default_branch: branch });
  await makeDefault("other");
  expect(await stack.list(repo)).toMatchObject([{ id, verification: "pending" }]);
  await makeDefault("main");
  expect(await stack.list(repo)).toMatchObject([{ id, verification: "verified" }]);
  expect(await stack.get(id, root)).toMatchObject({ verification: "pending" });
});

import { randomUUID } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { checkSteps, listed, places, RAISED, TYPED } from "../support/checks.ts";
import { dumpDatabase } from "../support/database.ts";
import { postWebhook } from "../support/http.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ retry: { limit: 2, firstDelaySeconds: 1 } });

const { writer, edit, changing } = checkSteps(stack);
const post = (delivery) => postWebhook(stack.url, stack.sandbox.app.webhookSecret, delivery);

describe("when it runs", () => {
  test("on a fork's pull request, and again when its suite is re-run", async () => {
    const repo = await stack.repository();
    const fact = await stack.store(repo, TIMEOUT_FACT);
    const reader = stack.github("reader");
    await reader.push(await reader.fork(repo), { files: RAISED });
    const number = await reader.openPull(repo, { head: "reader:main" });
    const run = await stack.check(repo, number);
    expect([run.pull_requests, listed(run, "Made stale")]).toEqual([[], [fact.id]]);

    await stack.context.db.repository.update({ where: { slug: repo }, data: { checkConclusion: "failure" } });
    await writer().request("POST", `/repos/${repo}/check-suites/${run.check_suite.id}/rerequest`);
    expect(await stack.check(repo, number)).toMatchObject({ id: run.id, conclusion: "failure" });
  });

  test("on a new base, and on reopening but not while closed", async () => {
    const { repo, fact, number: lower } = await changing(RAISED);
    await stack.push(repo, { "a.txt": "a\n" }, { branch: "upper", from: "change" });
    const upper = await writer().openPull(repo, { head: "upper", base: "change" });
    expect((await stack.check(repo, upper)).conclusion).toBe("success");
    await writer().request("PATCH", `/repos/${repo}/pulls/${upper}`, { base: "main" });
    expect((await stack.check(repo, upper)).conclusion).toBe("neutral");

    await writer().closePull(repo, lower);
    await stack.api("writer").delete(`/memories/${fact.id}`);
    expect((await stack.check(repo, lower)).conclusion).toBe("neutral");
    expect(await stack.context.db.pullCheck.count({ where: { repository: { slug: repo } } })).toBe(1);
    await writer().request("PATCH", `/repos/${repo}/pulls/${lower}`, { state: "open" });
    expect((await stack.check(repo, lower)).conclusion).toBe("success");
  });

  test.each([
    ["deleted", ({ fact }) => stack.api("writer").delete(`/memories/${fact.id}`)],
    ["deleted with all others", ({ repo }) => stack.api("repo-admin").delete(`/repos/${repo}/facts`)],
    [
      "forgotten in a comment",
      ({ repo, number, fact }) => writer().issueComment(repo, number, `/ibid forget ${fact.id}`),
    ],
    [
      "hidden by votes",
      async ({ fact }) => {
        for (const login of ["writer", "repo-admin", "two-orgs"])
          await stack.api(login).post(`/memories/${fact.id}/votes`, { direction: "downvote" });
      },
    ],
  ])("when a listed fact is %s, and then its text is nowhere on the check", async (_, remove) => {
    const context = await changing(RAISED);
    expect((await context.check()).summary).toContain(context.fact.fact);
    await remove(context);
    const run = await context.check();
    expect(run.conclusion).toBe("success");
    expect(JSON.stringify(run)).not.toContain("API timeout");
  });

  test("when a fact is stored on a main that has moved on, and that fact can be corrected too", async () => {
    const repo = await stack.repository();
    const number = await stack.pull(repo, RAISED);
    await stack.push(repo, { "a.txt": "main moves on\n" });
    expect((await stack.check(repo, number)).conclusion).toBe("success");
    const { id } = await stack.store(repo, TIMEOUT_FACT);
    expect(listed(await stack.check(repo, number), "Made stale")).toEqual([id]);
    await edit(id, { fact: "The API timeout is 30 seconds", ref: `refs/pull/${number}/head` });
    expect((await stack.check(repo, number)).conclusion).toBe("success");
  });

  test("once for many changes and not for unrelated ones, and never in the way of a command", async () => {
    const { repo, fact, number, check } = await changing({ "src/http.ts": RAISED["src/http.ts"] });
    await check();
    const jobs = (state) =>
      stack.context.db.$queryRaw`SELECT id FROM pgboss.job WHERE name = 'check' AND state::text = ${state}`;
    const { github } = stack.context;
    const { findCheck } = github;
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const stalled = vi
      .spyOn(github, "findCheck")
      .mockImplementation((...call) => released.then(() => findCheck(...call)));
    try {
      await edit(fact.id, { reason: "First" });
      await eventually(() => expect(stalled).toHaveBeenCalled());
      await stack.store(repo, { fact: "Releases are on Fridays", citations: "Said in a meeting" });
      expect(await jobs("created")).toEqual([]);
      for (const reason of ["Second", "Third"]) await edit(fact.id, { reason });
      await writer().issueComment(repo, number, `/ibid forget ${fact.id}`);
      await eventually(async () => expect(await writer().listIssueComments(repo, number)).toHaveLength(2));
      expect(await jobs("created")).toHaveLength(1);
    } finally {
      release();
      stalled.mockRestore();
    }
    expect((await check()).conclusion).toBe("success");
  });
});

describe("one run for each head commit", () => {
  test("whatever events are repeated, late or lost", async () => {
    stack.sandbox.webhooks.hold();
    const { repo, check } = await changing(TYPED);
    await stack.push(repo, RAISED, { branch: "change" });
    const events = stack.sandbox.webhooks.release().filter(({ event }) => event === "pull_request");
    await post(events[0]);
    expect((await check()).conclusion).toBe("neutral");

    const writes = vi.spyOn(stack.context.github, "writeCheck");
    await Promise.all([...events, ...events].reverse().map((delivery) => post({ ...delivery, id: randomUUID() })));
    expect(places(await check())).toEqual(["src/http.ts:3"]);
    expect(writes).not.toHaveBeenCalled();
    writes.mockRestore();
  });

  test("when two pull requests share it", async () => {
    const { repo, number, check } = await changing(RAISED);
    const head = await stack.push(repo, { "a.txt": "a\n" }, { branch: "change" });
    const [{ sha: parent }] = (await writer().request("GET", `/repos/${repo}/commits/${head}`)).body.parents;
    await stack.push(repo, { "b.txt": "b\n" }, { branch: "release", from: parent });
    const other = await writer().openPull(repo, { head: "change", base: "release" });
    const run = await check();
    expect(run).toMatchObject({ conclusion: "neutral", annotations: [{ start_line: 3 }] });
    expect(run.summary).toMatch(new RegExp(`#${number}\n\n### Made stale.*#${other}\n\nNo fact rests`, "s"));
    await writer().closePull(repo, number);
    expect(await stack.check(repo, other)).toMatchObject({ id: run.id, conclusion: "success" });
  });

  test("within GitHub's limits and with no annotation doubled, though answers are lost", async () => {
    const lines = (value) => Array.from({ length: 210 }, (_, index) => `export const LIMIT_${index} = ${value};\n`);
    const repo = await stack.repository({ "limits.ts": lines(777).join("") });
    for (let index = 0; index < 30; index++) {
      const citations = Array.from({ length: 7 }, (_, offset) => `limits.ts:${index * 7 + offset + 1}`);
      await stack.store(repo, { fact: `LIMIT_${index * 7} is 777 ${"🛒".repeat(950)}`, citations });
    }
    stack.sandbox.faults.set({ kind: "lost-response", match: /POST .*\/check-runs$/, times: 1 });
    stack.sandbox.faults.set({ kind: "lost-response", match: /PATCH .*\/check-runs\/\d+$/, times: 1 });
    const run = await stack.check(repo, await stack.pull(repo, { "limits.ts": lines(888).join("") }));

    expect(run.title).toBe("30 facts made stale");
    expect(run.annotations).toHaveLength(200);
    expect(new Set(run.annotations.map((annotation) => JSON.stringify(annotation))).size).toBe(200);
    expect(Buffer.byteLength(run.summary)).toBeLessThanOrEqual(65_535);
    expect(run.summary).toContain(`Left out: ${30 - listed(run, "Made stale").length} facts.`);
    expect(run.summary).toContain("Left out: 10 annotations.");
  });
});

describe("what others can see", () => {
  test("stored text and file names stay inside code spans, and out of the check's own tables", async () => {
    const path = "src/@writer <b>`x`.ts";
    const repo = await stack.repository({ [path]: HTTP_FILE });
    const text = "The API timeout is 5 ``` @org-owner\n\n# <img src=x> | [here](https://example.com) `";
    const { id } = await stack.store(repo, { fact: text, citations: [{ type: "file", path, lineStart: 3 }] });
    const run = await stack.check(repo, await stack.pull(repo, { [path]: RAISED["src/http.ts"] }));
    expect(run.summary).toContain("@org-owner");
    expect(run.summary.replace(/(?<!`)(`+) .*? \1(?!`)/g, "")).not.toMatch(/[@<|`]|example/);
    expect(run.annotations).toMatchObject([{ path, message: expect.not.stringMatching(/[@<]/) }]);

    await stack.api("writer").delete(`/memories/${id}`);
    await stack.settled();
    expect(await dumpDatabase(stack.context.db)).not.toMatch(/@org-owner|@writer/);
  });

  test("a repository that turns public quotes only what its pull requests already show", async () => {
    const repo = await stack.repository();
    const kept = await stack.store(repo, { ...TIMEOUT_FACT, subject: "Secret subject", reason: "Secret reason" });
    const unpushed = { type: "file", path: "src/secret-plan.ts", snippet: "const apiTimeout = 5;" };
    await stack.store(repo, { ...TIMEOUT_FACT, citations: [unpushed] });
    const number = await stack.pull(repo, RAISED);
    await writer().issueComment(repo, number, "/ibid remember Orders come from fetchOrder in src/http.ts:5");
    expect((await stack.check(repo, number)).summary).toContain(kept.fact);

    await stack.github("org-owner").request("PATCH", `/repos/${repo}`, { private: false });
    const run = await stack.check(repo, number);
    expect(listed(run, "Made stale")).toEqual([kept.id]);
    expect(run.summary).toContain("Orders come from fetchOrder");
    expect(JSON.stringify(run)).not.toMatch(/API timeout|secret/i);
  });
});

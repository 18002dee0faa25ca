import { randomUUID } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { playStory } from "../../lib/sandbox/story.ts";
import { dumpDatabase } from "../support/database.ts";
import { postWebhook } from "../support/http.ts";
import { eventually, HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ retry: { limit: 2, firstDelaySeconds: 1 } });

const RAISED = { "src/http.ts": HTTP_FILE.replace("= 5", "= 30") };
const TYPED = { "src/http.ts": HTTP_FILE.replace(" = 5", ": number = 5") };

const writer = () => stack.github("writer");
const post = (delivery) => postWebhook(stack.url, stack.sandbox.app.webhookSecret, delivery);
const places = ({ annotations }) => annotations.map(({ path, start_line }) => `${path}:${start_line}`);
const section = ({ summary }, heading) => summary.split("### ").find((part) => part.startsWith(heading)) ?? "";
const listed = (check, heading) => [...new Set(section(check, heading).match(/[0-9a-f-]{36}/g))];
const edit = (id, request) => stack.api("writer").patch(`/memories/${id}`, request);

/** A repository with the timeout's fact, and a pull request that makes these changes. */
async function changing(files, options = {}) {
  const repo = await stack.repository(undefined, options);
  const fact = await stack.store(repo, TIMEOUT_FACT);
  const number = await stack.pull(repo, files);
  return { repo, fact, number, ref: `refs/pull/${number}/head`, check: () => stack.check(repo, number) };
}

describe("what it lists", () => {
  test("a fact made stale is annotated at the head's lines, with links to fix it", async () => {
    const { fact, ref, check } = await changing({ "src/http.ts": `// HTTP\n${RAISED["src/http.ts"]}` });
    const run = await check();
    expect(run).toMatchObject({ name: "Ibid", status: "completed", conclusion: "neutral", title: "1 fact made stale" });
    for (const part of [fact.fact, `(${fact.url}?ref=${ref})`, `(${fact.url}/edit?ref=${ref})`])
      expect(section(run, "Made stale")).toContain(part);
    expect(run.annotations).toMatchObject([
      { path: "src/http.ts", start_line: 4, end_line: 4, annotation_level: "warning" },
    ]);
  });

  test("an edited fact passes, and its command takes it off the list", async () => {
    const { repo, fact, number, check } = await changing(TYPED);
    const run = await check();
    expect(run).toMatchObject({ conclusion: "success", annotations: [{ start_line: 3, annotation_level: "notice" }] });
    await writer().issueComment(repo, number, /`(\/ibid confirm .*?)`/.exec(section(run, "Edited"))[1]);
    const confirmed = await check();
    expect(listed(confirmed, "Edited")).toEqual([]);
    expect(listed(confirmed, "Facts for")).toEqual([fact.id]);
  });

  test("what was already so at the merge base is not blamed, but a further edit is", async () => {
    const repo = await stack.repository({ "src/http.ts": `${HTTP_FILE}const RETRIES = 2;\n` });
    const { id } = await stack.store(repo, TIMEOUT_FACT);
    await stack.store(repo, { fact: "There are 2 retries", citations: "src/http.ts:6" });
    const drifted = `${TYPED["src/http.ts"]}const RETRIES = 3;\n`;
    await stack.push(repo, { "src/http.ts": drifted });
    const number = await stack.pull(repo, { "src/http.ts": `// HTTP\n${drifted.replace("= 3", "= 4")}` });
    expect(await stack.check(repo, number)).toMatchObject({ title: "No fact left stale", annotations: [] });

    await stack.push(repo, { "src/http.ts": drifted.replace("number", "Seconds") }, { branch: "change" });
    expect(listed(await stack.check(repo, number), "Edited")).toEqual([id]);
  });

  test("what main changed after the branch began is not blamed", async () => {
    const repo = await stack.repository();
    await stack.store(repo, TIMEOUT_FACT);
    await stack.push(repo, { "a.txt": "a\n" }, { branch: "change" });
    await stack.push(repo, { "src/http.ts": "export {};\n" });
    const run = await stack.check(repo, await writer().openPull(repo, { head: "change" }));
    expect(run).toMatchObject({ conclusion: "success", summary: expect.stringMatching(/^No fact rests/) });
  });

  test.each([
    ["its lines", { "src/http.ts": `// HTTP\n${HTTP_FILE.replace(/.*TIMEOUT.*\n/, "")}` }, "src/http.ts:4"],
    ["the end of its file", { "src/http.ts": 'import { get } from "./net.ts";\n' }, "src/http.ts:1"],
    ["its file", { "src/http.ts": null, "a.txt": "a\n" }, "src/http.ts:1"],
    [
      "its lines in a renamed file",
      { "src/http.ts": null, "src/api.ts": HTTP_FILE.replace(/.*TIMEOUT.*\n\n/, "") },
      "src/api.ts:3",
    ],
  ])("a fact that loses %s is marked where the code stood", async (_, files, place) => {
    const run = await (await changing(files)).check();
    expect(section(run, "Made stale")).toContain("removed from");
    expect(places(run)).toEqual([place]);
  });

  test("files that change together are named when only some of them change", async () => {
    const version = (number) => `export const API_VERSION = "v${number}";\n`;
    const repo = await stack.repository({ "a.ts": version(1), "b.ts": version(1), "c.ts": version(1) });
    const lines = await stack.store(repo, { fact: "API_VERSION must match", citations: "a.ts:1, b.ts:1, c.ts:1" });
    const files = await stack.store(repo, { fact: "These change together", citations: "a.ts, c.ts" });
    const number = await stack.pull(repo, { "a.ts": version(2), "b.ts": `${version(1)}export {};\n` });
    const partly = section(await stack.check(repo, number), "Partly changed");
    expect(partly).toMatch(new RegExp(`${lines.id}.*left alone in \` b.ts \`, \` c.ts \`.\n?`));
    expect(partly).toMatch(new RegExp(`${files.id}.*left alone in \` c.ts \`.\n`));

    await stack.push(repo, { "b.ts": version(2), "c.ts": version(2) }, { branch: "change" });
    expect(section(await stack.check(repo, number), "Partly changed")).toBe("");
  });

  test("the facts for its files come by usefulness, and only those that are recalled at the head", async () => {
    const repo = await stack.repository({ "src/http.ts": HTTP_FILE, "src/other.ts": "export {};\n" });
    const store = async (fact, citations, paths?) => (await stack.store(repo, { fact, citations, paths })).id;
    const byFile = await store(TIMEOUT_FACT.fact, "src/http.ts:3");
    const byFolder = await store("Code lives here", "src/");
    const byGlob = await store("Prefer small functions", "Said in a meeting", ["**/*.ts"]);
    await store("Not for these files", "Said in a meeting", ["src/**", "!**/http.ts"]);
    await store("Slow to match", "Said in a meeting", [`${"*a".repeat(20)}*b`]);
    await store("Another file", "src/other.ts");
    await store("Not pushed", [{ type: "file", path: "src/http.ts", snippet: "const unpushed = true;" }], ["src/**"]);
    const [hidden, expired] = [await store("Hidden", "src/http.ts"), await store("Expired", "src/http.ts")];
    await stack.context.db.memory.update({ where: { id: hidden }, data: { state: "hidden" } });
    await stack.context.db.memory.update({ where: { id: expired }, data: { expiresAt: new Date(0) } });
    await stack.api("repo-admin").post(`/memories/${byFolder}/votes`, { direction: "upvote" });

    const number = await stack.pull(repo, { "src/http.ts": `${HTTP_FILE}// The end\n`, ["a".repeat(100)]: "" });
    expect(listed(await stack.check(repo, number), "Facts for")).toEqual([byFolder, byGlob, byFile]);
  });

  test("a fact taught on the pull request is not broken by it, but repeating an older one excuses nothing", async () => {
    const { repo, fact, number, check } = await changing({ "src/a.ts": "const RETRIES = 2;\nconst apiTimeout = 5;\n" });
    const teach = (text, line) =>
      writer().reviewComment(repo, number, { body: `/ibid remember ${text}`, path: "src/a.ts", line });
    await teach("There are 2 retries", 1);
    await teach(fact.fact, 2);
    await stack.settled();
    await stack.push(
      repo,
      { ...RAISED, "src/a.ts": "const RETRIES = 3;\nconst apiTimeout = 5;\n" },
      { branch: "change" },
    );
    expect(await stack.list(repo, "ref=change&verification=stale")).toHaveLength(2);
    expect(listed(await check(), "Made stale")).toEqual([fact.id]);
  });

  test.each([
    ["renamed its file", { "src/http.ts": null, "src/api.ts": HTTP_FILE }],
    ["moved its code", { "src/http.ts": "export {};\n", "src/api.ts": HTTP_FILE }],
  ])("a fact is found although the pull request below %s", async (_, files) => {
    const { repo, fact } = await changing(files);
    await stack.push(repo, { "src/api.ts": RAISED["src/http.ts"] }, { branch: "upper", from: "change" });
    const run = await stack.check(repo, await writer().openPull(repo, { head: "upper", base: "change" }));
    expect(listed(run, "Made stale")).toEqual([fact.id]);
  });

  test("the demo's story ends on a stale, an edited and a partly changed fact", async () => {
    await playStory(stack.sandbox);
    const [{ number }] = (await writer().request("GET", "/repos/acme/shop/pulls")).body;
    expect((await stack.check("acme/shop", number)).title).toBe("1 fact made stale, 1 edited, 1 partly changed");
    const verdicts = (await stack.list("acme/shop")).map(({ verification }) => verification).sort();
    expect(verdicts).toEqual(["edited", "pending", "stale", "unanchored", ...Array(6).fill("verified")]);
  });
});

describe("its conclusion", () => {
  test("is the repository's choice, and turns green when the fact is corrected for the head", async () => {
    const { repo, fact, ref, check } = await changing(RAISED);
    const { id } = await check();
    await stack.context.db.repository.update({ where: { slug: repo }, data: { checkConclusion: "failure" } });
    await edit(fact.id, { reason: "The gateway gives up then" });
    expect((await check()).conclusion).toBe("failure");
    await edit(fact.id, { fact: "The API timeout is 30 seconds", ref });
    expect(await check()).toMatchObject({ id, conclusion: "success", summary: expect.stringContaining("30 seconds") });
  });

  test("is success with a replacement, while that is active and verified at the head", async () => {
    const { repo, fact, ref, check } = await changing(RAISED);
    const replacement = async (request) => {
      const { id } = await stack.store(repo, request);
      await stack.context.db.memory.update({ where: { id }, data: { replacesId: fact.id } });
      await edit(id, { reason: "It replaces the older one" });
      return id;
    };
    await replacement({ fact: "The API timeout is long", citations: "Said in a meeting" });
    expect((await check()).conclusion).toBe("neutral");
    const id = await replacement({ ...TIMEOUT_FACT, fact: "The API timeout is 30 seconds", ref });
    const run = await check();
    expect([run.conclusion, listed(run, "Replaced")]).toEqual(["success", [fact.id]]);
    await stack.api("writer").delete(`/memories/${id}`);
    expect((await check()).conclusion).toBe("neutral");
  });

  test("is no success while the commits cannot be fetched, and a rerun mends it", async () => {
    const repo = await stack.repository();
    await stack.settled();
    stack.sandbox.webhooks.hold();
    const number = await stack.pull(repo, TYPED);
    stack.sandbox.faults.set({ kind: "failing", match: /info\/refs/ });
    await post(stack.sandbox.webhooks.release().at(-1));
    const { id, ...run } = await stack.check(repo, number);
    expect(run).toMatchObject({ conclusion: "neutral", title: "Some code could not be read" });

    stack.sandbox.faults.clear();
    await writer().request("POST", `/repos/${repo}/check-runs/${id}/rerequest`);
    expect(await stack.check(repo, number)).toMatchObject({ id, conclusion: "success" });
  });

  test("is no success when a cited file has grown too large to read", async () => {
    const { fact, check } = await changing({ "src/http.ts": "// padding\n".repeat(500_000) });
    const run = await check();
    expect([run.conclusion, listed(run, "Not checked")]).toEqual(["neutral", [fact.id]]);
  });
});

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
    const scene = await changing(RAISED);
    expect((await scene.check()).summary).toContain(scene.fact.fact);
    await remove(scene);
    const run = await scene.check();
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

import { describe, expect, test } from "vitest";
import { playStory } from "../../lib/sandbox/story.ts";
import { checkSteps, listed, places, RAISED, section, TYPED } from "../support/checks.ts";
import { postWebhook } from "../support/http.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack({ retry: { limit: 2, firstDelaySeconds: 1 } });

const { writer, edit, changing } = checkSteps(stack);
const post = (delivery) => postWebhook(stack.url, stack.sandbox.app.webhookSecret, delivery);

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
    await playStory(stack.sandbox, {
      call: async (login, method, path, body) => (await stack.api(login)[method.toLowerCase()](path, body)).body,
      setDaysAgo() {},
    });
    await stack.resetPolicy();
    const [{ number }] = (await writer().request("GET", "/repos/acme/shop/pulls")).body;
    expect((await stack.check("acme/shop", number)).title).toBe("1 fact made stale, 1 edited, 1 partly changed");
    expect(await stack.list("acme/shop", "state=suggested")).toHaveLength(2);
    const verdicts = (await stack.list("acme/shop")).map(({ verification }) => verification).sort();
    expect(verdicts).toEqual(["edited", "pending", "stale", "unanchored", ...Array(10).fill("verified")]);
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
    const replacement = async (request) => (await stack.store(repo, { ...request, replaces: fact.id })).id;
    await replacement({
      fact: "The API waits long",
      citations: [{ type: "file", path: "a.ts", snippet: "const wait = 99;" }],
    });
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

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { fakeGitHubToken } from "../support/fakes.ts";
import { fakeServer, machineOf } from "../support/machine.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();
const machine = (files?) => machineOf(stack, files);

test("an agent's recall follows its files and branch, and its unpushed fact holds here at once and elsewhere when pushed", async () => {
  const { repo, git, write, agent } = await machine();
  await stack.store(repo, TIMEOUT_FACT);
  const { call, facts } = await agent();
  expect(await facts()).toEqual([TIMEOUT_FACT.fact]);

  await git("switch", "-c", "slower");
  const secret = fakeGitHubToken();
  write("src/http.ts", HTTP_FILE.replace("5;", `30;\nconst token = "${secret}";`));
  expect(await facts()).toEqual([]);
  expect(await facts({ ref: "main" })).toEqual([TIMEOUT_FACT.fact]);

  const fact = "The API timeout is 30 seconds";
  const stored = await call("store_memory", { scope: "repository", fact, citations: ["src/http.ts:3-4"] });
  expect(stored.text).toContain("not pushed");
  expect(JSON.stringify([stored, await stack.get(stored.id)])).not.toContain(secret);
  expect(await facts()).toEqual([fact]);
  expect((await stack.get(stored.id)).verification).toBe("pending");

  await git("commit", "--all", "--message=slower");
  await git("push", "origin", "slower");
  expect((await stack.recall(repo, { ref: "slower" })).facts).toMatchObject([{ fact }]);
  await git("switch", "main");
  expect(await facts()).toEqual([TIMEOUT_FACT.fact]);
  expect((await call("vote_memory", { fact: TIMEOUT_FACT.fact, direction: "upvote" })).text).toMatch(/^Recorded/);
  expect((await call("forget_memory", { id: stored.id })).text).toBe("Deleted the memory.");
});

test("a SHA-256 checkout, which shares no id with GitHub, is judged by its files", async () => {
  const { repo, root, git, write, agent } = await machine();
  await stack.store(repo, TIMEOUT_FACT);
  rmSync(join(root, ".git"), { recursive: true });
  await git("init", "--object-format=sha256", "--initial-branch=main");
  await git("remote", "add", "origin", `${stack.sandbox.url}/${repo}.git`);
  await git("add", ".");
  await git("commit", "--message=converted");
  const { call, facts } = await agent();
  expect(await facts()).toEqual([TIMEOUT_FACT.fact]);
  write("src/http.ts", HTTP_FILE.replace("5;", "30;"));
  const fact = "The API timeout is 30 seconds";
  await call("store_memory", { scope: "repository", fact, citations: ["src/http.ts:3"] });
  expect(await facts()).toEqual([fact]);
});

test("a fact on unpushed code keeps to its own line, and survives added comments and edits elsewhere in a cited file", async () => {
  const { repo, git, write, agent } = await machine();
  const { call, facts } = await agent();
  const store = (fact, citations) => call("store_memory", { scope: "repository", fact, citations });
  const limits = (api) => `export const api = {\n  timeout: ${api},\n};\nexport const worker = {\n  timeout: 5,\n};\n`;
  const helper = (comment) =>
    `export function slug(name) {\n  const lower = name.toLowerCase();\n${comment}  return lower.trim();\n}\n`;
  write("limits.ts", limits(5));
  write("slug.ts", helper(""));
  write("queue.ts", "export const queue = [];\nexport const drain = () => queue.splice(0);\n");
  await store("The API timeout is 5", "limits.ts:2");
  await store("A slug is lower case", "slug.ts:1-4");
  await store("The queue drains at once", "queue.ts");
  expect(await facts()).toHaveLength(3);
  const secret = await store(`The key is ${fakeGitHubToken()}`, "slug.ts:1");
  expect(secret.code).toBe("secret_detected");

  write("limits.ts", limits(30));
  write("slug.ts", helper("  // Callers pad it.\n"));
  write("queue.ts", "export const queue = [];\nlet busy;\nexport const drain = () => queue.splice(0);\n");
  const holding = ["A slug is lower case", "The queue drains at once"];
  expect((await facts()).sort()).toEqual(holding);
  await git("add", ".");
  await git("commit", "--message=more");
  await git("push", "origin", "main");
  expect((await stack.recall(repo)).facts.map(({ fact }) => fact).sort()).toEqual(holding);

  // The worker's line is pushed now, and must not be taken for the API's.
  write("limits.ts", limits(5));
  await store("The API waits for a timeout of 5", "limits.ts:2");
  expect([(await facts()).length, (await stack.recall(repo)).facts.length]).toEqual([4, 2]);
  await git("remote", "set-url", "origin", `git@gitlab.com:${repo}.git`);
  expect((await store("Elsewhere", "slug.ts:1")).code).toBe("invalid_request");
});

test("changed files come first without hiding the rest; a fork reads its upstream, and stores there only by name", async () => {
  const { repo, git, write, agent } = await machine({ "src/http.ts": HTTP_FILE, "docs/style.md": "Use tabs.\n" });
  await stack.store(repo, { fact: "Indent with tabs", citations: "docs/style.md:1" });
  for (const login of ["writer", "repo-admin"]) await stack.store(repo, TIMEOUT_FACT, login);
  await git("remote", "rename", "origin", "upstream");
  await git("remote", "add", "origin", `${stack.sandbox.url}/writer/fork.git`);
  const { call, facts } = await agent();
  expect(await facts()).toEqual([TIMEOUT_FACT.fact, "Indent with tabs"]);
  write("docs/style.md", "Use tabs.\n\nWrap at 120.\n");
  expect(await facts()).toEqual(["Indent with tabs", TIMEOUT_FACT.fact]);

  const store = { scope: "repository", fact: "Lines wrap at 120", citations: "docs/style.md:3" };
  expect(await call("store_memory", store)).toMatchObject({ code: "not_found", text: expect.stringContaining(repo) });
  expect((await call("store_memory", { ...store, repository: repo })).text).toMatch(/^Stored/);
});

test("a store that the person approves on a pushed branch becomes active, as does one after that branch is gone", async () => {
  const { json, git, write, agent } = await machine();
  await stack.api("writer").patch("/user/settings", { requireApproval: true });
  onTestFinished(() => stack.resetPolicy());
  write("src/http.ts", HTTP_FILE.replace("5", "30"));
  await git("commit", "--all", "--message=slower");
  await git("push", "origin", "HEAD:refs/heads/slower");
  const { call } = await agent([], {}, true);
  const store = async (fact) => {
    const { id } = await call("store_memory", { scope: "repository", fact, citations: "src/http.ts:3" });
    return (await json("verify")).facts.find((memory) => memory.id.startsWith(id));
  };
  expect(await store("The API timeout is 30 seconds")).toMatchObject({ state: "active", verification: "verified" });

  await git("commit", "--amend", "--message=lost");
  await git("update-ref", "refs/remotes/origin/lost", "HEAD");
  expect(await store("API_TIMEOUT is exported")).toMatchObject({ state: "active", verification: "verified" });
});

test("the MCP server starts signed out, without a server and in CI, and its tools say what is wrong", async () => {
  const { agent } = await machine();
  const [signedOut, inCi, down] = await Promise.all([
    agent(["--read-only"], { IBID_TOKEN: "" }),
    agent([], { CI: "true" }),
    agent(["--enable-memory"], { CI: "true", IBID_URL: await fakeServer((request) => request.destroy()) }),
  ]);
  expect((await signedOut.client.listTools()).tools.map(({ name }) => name)).toEqual(["read_memories", "memory"]);
  expect((await signedOut.call("read_memories")).text).toContain("ibid login");
  expect((await inCi.call("read_memories")).text).toContain("--enable-memory");
  expect((await down.call("read_memories")).text).toContain("did not answer");
});

test("a hook gets its client's format once for each start, from the folder that it names", async () => {
  const { repo, root, outside, ibid } = await machine();
  const fact = "Always run the tests before a commit";
  await stack.store(repo, { fact, citations: "User input: always" });
  const hook = async (client, input) =>
    (await ibid(["context", "--client", client], { input: { cwd: root, ...input }, cwd: outside })).stdout;
  const memories = expect.stringContaining(fact);
  const envelope = { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: memories } };

  const both = await Promise.all(["claude", "vscode"].map((client) => hook(client, { session_id: "a" })));
  expect(both.filter(Boolean).map((text) => JSON.parse(text))).toEqual([envelope]);
  expect(JSON.parse(await hook("copilot", { session_id: "a", source: "compact" }))).toEqual({
    additionalContext: memories,
  });
  expect(JSON.parse(await hook("cursor", {}))).toEqual({ additional_context: memories });
  expect((await ibid(["context"])).stdout).toMatch(/^<ibid-memories.*before a commit/s);
  expect(await ibid(["context"], { variables: { CI: "1" } })).toMatchObject({ code: 0, stdout: "" });
});

test("a hook ends with 0 at its timeout though the server drips bytes, having sent just what --explain shows", async () => {
  const { ibid, write } = await machine();
  const received = [];
  const IBID_URL = await fakeServer(async (request, response) => {
    received.push(`POST ${IBID_URL}${request.url}\n  ${Buffer.concat(await request.toArray())}`);
    const drip = setInterval(() => response.write(" "), 50);
    response.on("close", () => clearInterval(drip));
  });
  write("notes.md", "private words");
  const secret = fakeGitHubToken();
  const options = {
    variables: { IBID_URL, IBID_HOOK_TIMEOUT_SECONDS: "6" },
    input: { prompt: `Why is ${secret} refused?` },
  };
  const { stdout: explained } = await ibid(["context", "--explain", "--client", "codex"], options);
  expect(explained).toContain('"loadedFiles":["AGENTS.md"]');
  expect([received, explained.includes(secret)]).toEqual([[], false]);

  const { code, stdout } = await ibid(["context", "--client", "codex"], options);
  expect([code, JSON.parse(stdout).hookSpecificOutput.additionalContext]).toEqual([
    0,
    expect.stringContaining("It did not answer in time"),
  ]);
  expect(received).toHaveLength(1);
  expect(explained).toContain(received[0]);
});

test("a person remembers, lists, verifies and forgets, and no file's name can steer their terminal", async () => {
  const { repo, root, outside, ibid, json, write } = await machine();
  const remember = ["remember", TIMEOUT_FACT.fact, "--cite", "http.ts:3"];
  expect((await ibid(remember, { cwd: join(root, "src") })).stdout).toContain("src/http.ts:3");
  const { memory } = await json("remember", "Squash before merging");
  expect(memory.citations).toEqual([{ type: "text", text: 'User input: "Squash before merging"' }]);
  expect(await json("forget", memory.id)).toEqual({ outcome: "deleted" });
  expect((await ibid(["list", "--repo", repo], { cwd: outside })).stdout).toMatch(
    /^\[verified\] The API timeout.*\n.*\n$/,
  );

  write("src/http.ts", "");
  write("src/\u001b[2J\u009b.ts", HTTP_FILE.replace("= 5", ": number = 5"));
  expect(await ibid(["verify"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("src/\\u001b[2J\\u009b.ts:3"),
  });
  write("src/\u001b[2J\u009b.ts", "");
  expect(await ibid(["verify"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/^\[stale\].*1 stale/s) });
  expect(await ibid(["recall", "--output", "yaml"])).toMatchObject({ code: 2, stdout: "" });
});

test("off stops every store and recall on the machine, and status names the highest level that blocks", async () => {
  const { repo, ibid, json } = await machine();
  await stack.store(repo, TIMEOUT_FACT);
  await ibid(["off"]);
  const ended = await Promise.all([["remember", "Use tabs"], ["recall"], ["context"]].map((args) => ibid(args)));
  const silent = { stdout: "", stderr: expect.stringContaining("ibid on") };
  expect(ended).toEqual([1, 1, 0].map((code) => ({ code, ...silent })));
  expect(await json("status")).toMatchObject({
    facts: { allowed: false, blockedBy: "client" },
    preferences: { blockedBy: "organization", detail: expect.stringContaining("owners") },
  });
  await ibid(["on"]);
  expect((await json("recall", "API timeout")).facts).toMatchObject([{ fact: TIMEOUT_FACT.fact }]);
});

describe("an organization's sensitive paths", () => {
  const PRIVATE = "export const mergerTarget = 'initech';\n";

  /** A machine that has never run a command, with all that it sends on record. `refuses` is a route that fails. */
  async function watched(refuses = undefined) {
    await stack.policy("acme", { sensitivePaths: ["(vault)/", "/config/prod.ts", "*.{plan,deal}"] });
    onTestFinished(() => stack.resetPolicy());
    const files = { "src/http.ts": HTTP_FILE, "config/prod.ts": "export {};\n" };
    const tree = await machine(files);
    let wire = "";
    const IBID_URL = await fakeServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray());
      wire += `${request.url} ${body}\n`;
      if (request.url.includes(refuses)) return response.destroy();
      const { method, headers } = request;
      const answer = await fetch(stack.url + request.url, {
        method,
        headers: { authorization: headers.authorization },
        body: body.length > 0 ? body : undefined,
      });
      response.writeHead(answer.status).end(await answer.text());
    });
    const run = (...args) => tree.ibid(args, { variables: { IBID_URL } });
    return { ...tree, run, wire: () => wire, agent: () => tree.agent([], { IBID_URL }) };
  }

  test("a store is refused before a line of such a file is sent, however it is cited", async () => {
    const { root, git, write, run, agent, wire } = await watched();
    for (const path of ["ops/(vault)/a.ts", "config/prod.ts", "src/a.deal"]) write(path, PRIVATE);
    const first = await run("remember", "The target is set in mergerTarget", "--cite", "ops/(vault)/a.ts:1");
    expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining("marked as sensitive") });

    const { call } = await agent();
    const store = (citations, more = {}) =>
      call("store_memory", { scope: "repository", fact: "The target is set in mergerTarget", citations, ...more });
    const snippet = { type: "file", path: join(root, "config/prod.ts"), snippet: PRIVATE };
    for (const cited of ["config/prod.ts:1", "config/prod.ts", "ops/(vault)/", "ops/", "src/", snippet])
      expect((await store([cited])).code, JSON.stringify(cited)).toBe("sensitive_path");
    expect((await store([snippet], { ref: "main" })).code).toBe("sensitive_path");
    await store([snippet], { scope: "user" });

    // Once committed, the folder is cited by its other files.
    write("ops/z.ts", "export const mergerTarget = load();\n");
    await git("add", ".");
    await git("commit", "--message=more");
    expect((await stack.get((await store(["ops/"])).id)).citations).toMatchObject([{ path: "ops/z.ts" }]);
    expect(wire()).not.toContain("initech");
  });

  test("no code is sent while the globs cannot be had", async () => {
    const { write, run, wire } = await watched("/recall/candidates");
    write("src/new.ts", PRIVATE);
    expect(await run("remember", "The target is fixed", "--cite", "src/new.ts:1")).toMatchObject({ code: 1 });
    expect(await run("remember", "Squash before merging")).toMatchObject({ code: 0 });
    expect(wire()).not.toContain("initech");
  });

  test("a recall names none of them, among its paths or its edits", async () => {
    const { repo, root, write, agent, wire } = await watched();
    await stack.store(repo, TIMEOUT_FACT);
    write("(vault)/initech.ts", PRIVATE);
    const { facts } = await agent();
    for (const more of [{}, { ref: "main" }]) {
      const paths = ["(vault)/initech.ts", join(root, "initech.plan"), "src/http.ts"];
      expect(await facts({ paths, ...more })).toEqual([TIMEOUT_FACT.fact]);
    }
    expect(await facts()).toEqual([TIMEOUT_FACT.fact]);
    expect(wire()).not.toMatch(/initech|merger/);
  });

  test("an import keeps back such files, and the records that hold their lines", async () => {
    const { outside, write, run, wire } = await watched();
    write("(vault)/AGENTS.md", "- Never name initech in commits.\n");
    for (const path of ["(vault)/AGENTS.md", "(vault)"]) {
      const { code, stdout, stderr } = await run("import", path);
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("is a sensitive file")]);
    }

    const records = [
      { fact: "The target is fixed", citations: [{ type: "file", path: "config/prod.ts", snippet: PRIVATE }] },
      TIMEOUT_FACT,
    ];
    const imported = async (text) => {
      writeFileSync(join(outside, "facts.json"), text);
      return JSON.parse((await run("import", join(outside, "facts.json"), "--output", "json")).stdout);
    };
    const lines = records.map((record) => JSON.stringify(record)).join("\n");
    expect(await imported(JSON.stringify(records, null, 2))).toMatchObject({ rejected: true, created: 0, failed: 1 });
    expect(await imported(lines.replace('"fact"', '"fact":1,"x"'))).toMatchObject({ rejected: true, created: 0 });
    expect((await imported(lines)).records).toMatchObject([
      { line: 1, outcome: "failed", code: "sensitive_path" },
      { line: 2, outcome: "created" },
    ]);
    expect(wire()).not.toContain("initech");
  });
});

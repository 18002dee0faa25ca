import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { flushUsage } from "../../lib/operations/recall/flush-usage.ts";
import { fakeGitHubToken } from "../support/fakes.ts";
import { fakeServer, machineOf } from "../support/machine.ts";
import { HTTP_FILE, TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

/** A Claude Code session. Each function gives what the model would read. */
function sessionOn({ ibid, root }, variables = {}) {
  const fire = async (hook_event_name, fields = {}) => {
    const input = { hook_event_name, session_id: "one", cwd: root, ...fields };
    const { code, stdout } = await ibid(["context", "--client", "claude-code"], { input, variables });
    expect(code).toBe(0);
    const { hookSpecificOutput, decision, reason } = JSON.parse(stdout || "{}");
    expect(hookSpecificOutput?.hookEventName ?? hook_event_name).toBe(hook_event_name);
    return decision ? `${decision}: ${reason}` : (hookSpecificOutput?.additionalContext ?? "");
  };
  const onFile = (tool_name) => (path, fields?) =>
    fire("PostToolUse", { tool_name, tool_input: { file_path: join(root, path) }, ...fields });
  return {
    fire,
    read: onFile("Read"),
    edit: onFile("Edit"),
    run: (command, error?) =>
      fire(error ? "PostToolUseFailure" : "PostToolUse", { tool_name: "Bash", tool_input: { command }, error }),
  };
}

test("a fact is given once in a context, again after a compaction and to a sub-agent, and is not kept on the machine", async () => {
  const machine = await machineOf(stack, { "src/http.ts": HTTP_FILE, "src/other.ts": "export const other = 1;\n" });
  await stack.store(machine.repo, TIMEOUT_FACT);
  const { fire, read } = sessionOn(machine);
  expect(await read("src/other.ts")).toBe("");
  const both = await Promise.all([read("src/http.ts"), read("src/http.ts")]);
  expect(both.filter(Boolean)).toEqual([expect.stringContaining(TIMEOUT_FACT.fact)]);
  const prompt = { prompt: "Raise the API timeout" };
  expect(await fire("UserPromptSubmit", prompt)).toBe("");
  expect(await fire("SessionStart", { source: "resume" })).toBe("");
  expect(await read("src/http.ts", { agent_id: "helper" })).toContain(TIMEOUT_FACT.fact);

  const afresh = (await fire("SessionStart", { source: "compact" })) + (await fire("UserPromptSubmit", prompt));
  expect(afresh.split(TIMEOUT_FACT.fact)).toHaveLength(2);
  const kept = readdirSync(machine.home, { recursive: true })
    .map((name) => join(machine.home, name))
    .filter((file) => statSync(file).isFile());
  expect(kept.map((file) => readFileSync(file, "utf8")).join()).not.toContain("timeout");
});

test("an edit that breaks a fact is told at once, and the agent is sent back once unless it answers or mends it", async () => {
  const machine = await machineOf(stack);
  const memory = await stack.store(machine.repo, TIMEOUT_FACT);
  const { fire, edit, run } = sessionOn(machine);
  const { call } = await machine.agent();
  const text = async (name, args?) => (await call(name, args)).text;
  const broken = HTTP_FILE.replace("5;", "30;");
  machine.write("src/http.ts", broken);
  // The person's own edit is not the agent's to answer for.
  expect(await fire("Stop")).toBe("");

  const told = await edit("src/http.ts");
  expect(told).toContain(
    `Your change contradicts this fact. Fix the code, or correct the fact (id: ${memory.id.slice(0, 8)}).`,
  );
  expect(told).toMatch(/\| Fact: The API timeout.*\| \+.*30;/s);
  expect(await edit("src/http.ts")).toBe("");
  expect(await text("read_memories")).toContain(told);
  expect(await fire("Stop", { stop_hook_active: true })).toBe("");
  const back = await fire("Stop");
  expect(back).toBe(`block: ${told}`);
  expect(await fire("UserPromptSubmit", { prompt: back })).toBe("");
  expect(await fire("Stop")).toBe("");

  const two = { session_id: "two" };
  expect(await edit("src/http.ts", two)).toBe(told);
  machine.write("src/http.ts", HTTP_FILE);
  expect(await fire("Stop", two)).toBe("");

  const three = { session_id: "three" };
  machine.write("src/http.ts", broken);
  const sed = { tool_name: "Bash", tool_input: { command: "sed -i 's/5;/30;/' src/*.ts" }, ...three };
  expect(await fire("PostToolUse", sed)).toBe(told);
  await machine.git("commit", "--all", "--message=slower");
  expect(await text("read_memories")).toContain("Your change contradicts this fact.");
  await text("recheck_memory", { id: memory.id.slice(0, 8), answer: "wrong" });
  expect([await fire("Stop", three), await run("git status")]).toEqual(["", ""]);
  expect(await text("read_memories")).not.toContain("contradicts");
});

test("a failed command brings its facts with secrets and sensitive files kept back, and its working form one hint", async () => {
  const machine = await machineOf(stack);
  const fact = "pytest fails with ModuleNotFoundError outside the virtual environment: run uv run pytest";
  await stack.store(machine.repo, { fact, citations: ['User input: "use uv"'] });
  const sent = [];
  const IBID_URL = await fakeServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    sent.push(`${body}`);
    const { authorization } = request.headers;
    const headers = { authorization, "content-type": "application/json" };
    const answer = await fetch(stack.url + request.url, { method: "POST", headers, body });
    response.writeHead(answer.status).end(await answer.text());
  });
  const { run } = sessionOn(machine, { IBID_URL });
  const secret = fakeGitHubToken();
  expect(await run("cat .env", "hunter is the word")).toBe("");
  expect(await run("make lint", 'File "config/.env.production", line 1\nhunter is the word')).toBe("");
  expect(await run(`TOKEN=${secret} pytest`, `ModuleNotFoundError: No module named flask ${secret}`)).toContain(fact);
  expect(sent.join()).not.toMatch(new RegExp(`${secret}|hunter|\\.env`));

  expect(await run("git status")).toBe("");
  expect(await run("uv run pytest")).toContain("store_memory");
  await run("make lint", "no rule");
  expect(await run("make -C tools lint")).toBe("");
});

test("a hook that cannot reach the server says so once in a session, and never at a stop", async () => {
  const machine = await machineOf(stack);
  const { fire, read } = sessionOn(machine, { IBID_URL: await fakeServer((request) => request.destroy()) });
  expect(await fire("SessionStart")).toContain("unavailable");
  expect([await fire("UserPromptSubmit", { prompt: "Go" }), await read("src/http.ts"), await fire("Stop")]).toEqual([
    "",
    "",
    "",
  ]);
});

test("a start gives the repository's index of notes, and only names its other notes", async () => {
  const machine = await machineOf(stack);
  await stack.policy("acme", { preferences: "enabled" });
  onTestFinished(() => stack.resetPolicy());
  const { call } = await machine.agent();
  await call("memory", { command: "create", path: "/memories/repo/MEMORY.md", file_text: "- Deploys: deploy.md" });
  await call("memory", { command: "create", path: "/memories/repo/deploy.md", file_text: "Ask first" });
  const text = await sessionOn(machine).fire("SessionStart");
  expect(text).toMatch(/- Deploys: deploy.md\n.*- \/memories\/repo\/deploy.md \(1 line\)/s);
  expect(text).not.toContain("Ask first");
});

test("a command's quoted, entered and deleted files count, and so does a question after a pasted log", async () => {
  const machine = await machineOf(stack, { "src/http.ts": HTTP_FILE, "src/a b.ts": "export const RETRIES = 3;\n" });
  await stack.store(machine.repo, TIMEOUT_FACT);
  await stack.store(machine.repo, { fact: "RETRIES is 3", citations: "src/a b.ts:1" });
  const { run, fire } = sessionOn(machine);
  expect(await run("cat 'src/a b.ts'")).toContain("RETRIES is 3");
  expect(await run("cd src && cat http.ts")).toContain(TIMEOUT_FACT.fact);
  const prompt = `${"at Object.run (node:internal/modules/loader:1:2)\n".repeat(100)}Why does the API timeout fire?`;
  expect(await fire("UserPromptSubmit", { prompt, session_id: "two" })).toContain(TIMEOUT_FACT.fact);
  await machine.git("rm", "src/a b.ts");
  expect(await run("git rm 'src/a b.ts'")).toMatch(/Your change contradicts.*RETRIES is 3/s);
});

test("only what reaches the agent is counted, for its moment and client", async () => {
  const machine = await machineOf(stack);
  const { id } = await stack.store(machine.repo, TIMEOUT_FACT);
  const { fire, read } = sessionOn(machine);
  const { call } = await machine.agent();
  expect(await read("src/http.ts")).toContain(TIMEOUT_FACT.fact);
  // The server offers it again at a start, but the agent has it already.
  expect(await fire("SessionStart", { source: "resume" })).toBe("");
  await call("read_memories", { query: "the API timeout" });
  machine.write("src/http.ts", HTTP_FILE.replace("5;", "30;"));
  expect((await machine.ibid(["recall", "the API timeout"])).stdout).toBe("");
  await flushUsage(stack.context);
  const { byMoment, byClient } = (await stack.as("writer").inspectFact(machine.repo, id, {})).usageHistory;
  expect(Object.fromEntries([...byMoment, ...byClient])).toEqual({ file: 1, task: 1, "claude-code": 1, mcp: 1 });
  const { days } = (await stack.api("writer").get(`/repos/${machine.repo}/usage`)).body;
  expect(days.reduce((sum, { withheld }) => sum + withheld, 0)).toBe(1);
});

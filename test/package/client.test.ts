import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packagePath, packageVersion } from "../../lib/base/package-path.ts";
import { createUserClient } from "../../lib/sandbox/user-client.ts";
import { gitRepository } from "../support/git-repository.ts";
import { startIbid } from "../support/process.ts";
import { scratchFolder } from "../support/scratch.ts";
import { execute, newFolder, npm } from "./installed.ts";

const scratch = scratchFolder();
const prefix = newFolder(scratch.path, "a prefix");
const installed = join(prefix, "lib", "node_modules", "ibid-memory-client");
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
const files = { "http.ts": "export const timeoutSeconds = 5;\n" };

let server;
let demo;
let env;

beforeAll(async () => {
  server = startIbid(["demo", "--empty", "--json", "--port", "0", "--data-dir", join(scratch.path, "demo")]);
  demo = JSON.parse(await server.ready());
  const writer = createUserClient({ ...demo.github, login: "writer", token: demo.users.writer.githubToken });
  await writer.push(await writer.createRepository("acme", "shop"), { files });
  // The query keeps npm from taking an earlier run's tarball out of its cache.
  await npm(scratch.path, "install", "-g", "--prefix", prefix, `${demo.url}/client.tgz?${Date.now()}`);
  env = {
    PATH: join(prefix, "bin") + delimiter + process.env.PATH,
    HOME: newFolder(scratch.path, "home"),
    IBID_URL: demo.url,
    IBID_TOKEN: demo.users.writer.ibidToken,
    IBID_HOOK_TIMEOUT_SECONDS: "60",
  };
}, 600_000);

afterAll(async () => {
  await server.stop();
  scratch.remove();
});

/** Resolves with `stdout` and `stderr`, and after a failure also with `code`. */
function ibid(args, cwd = scratch.path, input = "") {
  const running = execute("ibid", args, { cwd, env });
  running.child.stdin.end(input);
  return running.catch((failure) => failure);
}

async function printed(...call) {
  const { code = 0, stdout, stderr } = await ibid(...call);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

test("the client takes under 40 MB, and names neither the build's machine nor any package but SQLite", async () => {
  const bytes = filesIn(installed).reduce((sum, path) => sum + statSync(path).blocks * 512, 0);
  expect(bytes).toBeLessThan(40e6);
  const { dependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  expect(Object.keys(dependencies)).toEqual(["@photostructure/sqlite", "undici"]);
  const checkout = dirname(packagePath()) === "/" ? `"${packagePath()}"` : packagePath();
  expect(filesIn(join(installed, "dist")).filter((path) => readFileSync(path, "utf8").includes(checkout))).toEqual([]);
  expect(readFileSync(join(installed, "THIRD-PARTY-NOTICES"), "utf8")).toMatch(/^commander \S+ \(MIT\)/m);
  expect(await printed(["--version"])).toBe(`${packageVersion()}\n`);
});

test.each([["serve"], ["demo"], ["backup", "a"], ["restore", "a"]])("%s asks for the full package", async (...args) => {
  expect(await ibid(args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`\`ibid ${args[0]}\` needs the full package`),
  });
});

test("it sets up an agent, stores, and recalls by command, hook and MCP", async () => {
  const cwd = join(scratch.path, "shop");
  const origin = new URL(`${demo.github.url}/acme/shop.git`);
  Object.assign(origin, { username: "x-access-token", password: demo.users.writer.githubToken });
  await execute("git", ["clone", origin.href, cwd], { env });
  const fact = "The API timeout is 5 seconds.";
  expect((await ibid(["login", "--no-browser", "--wait", "1"])).stderr).toContain(`${demo.url}/login?`);
  await printed(["init", "--client", "claude-code", "--client", "codex"], cwd);
  await printed(["remember", fact, "--cite", "http.ts:1"], cwd);
  for (const args of [["recall", "timeout"], ["context"], ["context", "--task", "timeout"], ["export"]])
    expect(await printed(args, cwd), `${args}`).toContain(fact);
  expect(await printed(["verify"], cwd)).toContain("1 verified");
  await printed(["doctor"], cwd);

  const agent = new Client({ name: "test", version: "1" });
  onTestFinished(() => agent.close());
  await agent.connect(new StdioClientTransport({ command: "ibid", args: ["mcp"], cwd, env }));
  expect((await agent.callTool({ name: "read_memories", arguments: {} })).content[0].text).toContain(fact);

  writeFileSync(join(cwd, "http.ts"), "export const timeoutSeconds = 9;\n");
  expect(await printed(["recheck"], cwd)).toContain(fact);
});

test("its history records a prompt, and queries it in a child process", async () => {
  await printed(["history", "on"]);
  const event = { hook_event_name: "UserPromptSubmit", session_id: "one", cwd: scratch.path, prompt: "Mend the pager" };
  await printed(["history", "record", "--client", "claude-code"], scratch.path, JSON.stringify(event));
  expect(await printed(["history", "sql", "SELECT count(*) AS found FROM search_index('pager')"])).toBe(
    '{"found":1}\n',
  );
});

// The client parses an import only if it holds code, and in the worker only above 4 KB.
test("its worker screens an import, and a legacy encoding is detected", async () => {
  const record = (index) => ({
    fact: `Le café numéro ${index} est préparé très tôt, à côté de la fenêtre.`,
    citations: [{ type: "file", path: index ? `cafe${index}.ts` : ".env", snippet: `export const cafe = ${index};` }],
  });
  const lines = Array.from({ length: 50 }, (_, index) => JSON.stringify(record(index)));
  writeFileSync(join(scratch.path, "facts.jsonl"), lines.join("\n"), "latin1");
  const { stdout } = await ibid(["import", "facts.jsonl", "--repo", "acme/shop", "--dry-run", "--output", "json"]);
  const { records } = JSON.parse(stdout);
  expect(records).toHaveLength(50);
  expect(records.filter(({ code }) => code)).toMatchObject([{ line: 1, code: "sensitive_path" }]);
});

test("audit, track and triage work", async () => {
  const repository = gitRepository({ ...files, "AGENTS.md": "- Always set timeouts in `http.ts`.\n" });
  const [cwd, fromCommit] = [dirname(repository.gitDir), repository.head];
  const toCommit = repository.commit({ "http.ts": null, "net.ts": files["http.ts"] });
  expect((await ibid(["audit"], cwd)).stdout).toContain("net.ts");
  const range = JSON.stringify({ id: "a", fromCommit, toCommit, path: "http.ts", startLine: 1, endLine: 1 });
  expect(await printed(["track", "--git-dir", cwd], cwd, range)).toContain("net.ts");
  expect(await printed(["triage"], cwd, '{"body":"nit: we never log tokens here"}')).toContain('"durable":true');
});

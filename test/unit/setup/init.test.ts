import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { writeSettings } from "../../../lib/client/setup/write-settings.ts";
import { agentNames } from "../../../lib/domain/agent-names.ts";
import { gitRepository } from "../../support/git-repository.ts";
import { scratchFolder } from "../../support/scratch.ts";

function workTree(files = {}) {
  const repository = gitRepository(files);
  const root = dirname(repository.gitDir);
  return {
    ...repository,
    root,
    init: (...names) => writeSettings(root, names),
    read: (path) => readFileSync(join(root, path), "utf8"),
    changes: () => repository.git("status", "--porcelain"),
  };
}

const agentsOf = (entries) => [...new Set(entries.map(({ agent }) => agent))];
const statesOf = (entries) => [...new Set(entries.map(({ state }) => state))];
const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;
const CODEX_VARIABLES =
  '["IBID_URL","IBID_TOKEN","IBID_ENABLE_MEMORY","CI","IBID_HOME","IBID_REPOSITORY","XDG_CONFIG_HOME","HTTPS_PROXY","https_proxy","HTTP_PROXY","http_proxy","NO_PROXY","no_proxy","NODE_EXTRA_CA_CERTS"]';
const CODEX_WAIT = "mcp_optional_startup_grace_ms = 10000\n\n";

test("each agent gets its settings in its own format, with one command for every event", () => {
  const tree = workTree();
  tree.init(...agentNames);
  const json = (path) => JSON.parse(tree.read(path));
  const ibid = { command: "ibid", args: ["mcp"] };
  const run = (name) => ({ type: "command", command: `ibid context --client ${name} || exit 0` });
  const onEach = (events, entry) => Object.fromEntries(events.map((event) => [event, [entry]]));
  const common = ["SessionStart", "SubagentStart", "UserPromptSubmit", "Stop"];
  const grouped = (hook, events, matchers) => ({
    ...onEach(events, { hooks: [hook] }),
    ...Object.fromEntries(Object.entries(matchers).map(([event, matcher]) => [event, [{ matcher, hooks: [hook] }]])),
  });
  expect(json(".mcp.json")).toEqual({ mcpServers: { ibid: { type: "stdio", ...ibid } } });
  expect(json(".claude/settings.json")).toEqual({
    hooks: grouped(run("claude-code"), common, { PostToolUse: "Read|Edit|Write|Bash", PostToolUseFailure: "Bash" }),
  });
  expect(json(".github/hooks/ibid-vscode.json")).toEqual({ hooks: onEach([...common, "PostToolUse"], run("vscode")) });
  const copilot = { type: "command", bash: run("copilot-cloud --enable-memory").command, timeoutSec: 5 };
  expect(json(".github/hooks/ibid.json")).toEqual({
    version: 1,
    hooks: {
      ...onEach(["sessionStart", "subagentStart", "userPromptSubmitted", "agentStop"], copilot),
      postToolUse: [{ ...copilot, matcher: "view|edit|create|apply_patch|bash" }],
    },
  });
  const { command } = run("cursor");
  expect(json(".cursor/mcp.json")).toEqual({ mcpServers: { ibid } });
  expect(json(".cursor/hooks.json")).toEqual({
    version: 1,
    hooks: {
      ...onEach(["sessionStart", "stop", "beforeSubmitPrompt", "afterFileEdit", "afterAgentResponse"], { command }),
      postToolUse: [{ matcher: "Read|Write|Shell", command }],
    },
  });
  expect(parseToml(tree.read(".codex/config.toml"))).toEqual({
    mcp_optional_startup_grace_ms: 10_000,
    mcp_servers: { ibid: { ...ibid, env_vars: JSON.parse(CODEX_VARIABLES) } },
  });
  expect(json(".codex/hooks.json")).toEqual({
    hooks: grouped(run("codex"), common, { PostToolUse: "Bash|apply_patch" }),
  });
  const env = expect.objectContaining({ IBID_TOKEN: expect.stringMatching(/^\$\{IBID_TOKEN:-\}$/) });
  expect(json(".gemini/settings.json")).toEqual({
    mcpServers: { ibid: { ...ibid, env } },
    hooks: grouped({ ...run("gemini"), env }, ["SessionStart", "BeforeAgent", "AfterAgent"], {
      AfterTool: "read_file|replace|write_file|run_shell_command",
    }),
  });
  expect(tree.read(".opencode/plugins/ibid.js")).toContain('["context", "--client", "opencode"]');
});

test.each(["copilot-cli", "copilot-cloud"])("what it wrote before, with %s, ends up as if written today", (copilot) => {
  const start = (name) => `ibid context --client ${name}${name === "copilot-cloud" ? " --enable-memory" : ""}`;
  const former = (name, entry, [first, ...others], startName = name) => ({
    [first]: [entry(start(startName))],
    ...Object.fromEntries(others.map((event) => [event, [entry(`ibid history record --client ${name} || exit 0`)]])),
  });
  const typed = (command) => ({ type: "command", command });
  const grouped = (command) => ({ hooks: [typed(command)] });
  const bash = (command) => ({ type: "command", bash: command, timeoutSec: 5 });
  const gemini = former("gemini", grouped, ["SessionStart", "BeforeAgent", "AfterAgent", "AfterTool"]);
  gemini.AfterTool[0].matcher = "write_file|replace";
  const cursorEvents = ["sessionStart", "beforeSubmitPrompt", "afterFileEdit", "afterAgentResponse"];
  const before = {
    ".claude/settings.json": { hooks: former("claude-code", grouped, ["SessionStart", "UserPromptSubmit", "Stop"]) },
    ".codex/hooks.json": { hooks: former("codex", grouped, ["SessionStart", "UserPromptSubmit", "Stop"]) },
    ".gemini/settings.json": { mcpServers: { ibid: { command: "ibid", args: ["mcp"] } }, hooks: gemini },
    ".cursor/hooks.json": { version: 1, hooks: former("cursor", (command) => ({ command }), cursorEvents) },
    ".github/hooks/ibid-vscode.json": {
      hooks: former("vscode", typed, ["SessionStart", "UserPromptSubmit", "PostToolUse"]),
    },
    ".github/hooks/ibid.json": {
      version: 1,
      hooks: former("copilot-cli", bash, ["sessionStart", "userPromptSubmitted", "postToolUse"], copilot),
    },
  };
  const old = workTree({
    ...Object.fromEntries(Object.entries(before).map(([path, settings]) => [path, pretty(settings)])),
    ".codex/config.toml": '[mcp_servers.ibid]\ncommand = "ibid"\nargs = ["mcp"]\n',
  });
  const fresh = workTree();
  const entries = old.init();
  fresh.init(...agentsOf(entries));
  expect(statesOf(entries.filter(({ part }) => part === "hook"))).toContain("upgraded");
  for (const path of Object.keys(before)) {
    expect(JSON.parse(old.read(path))).toEqual(JSON.parse(fresh.read(path)));
    expect(old.read(path)).toBe(pretty(JSON.parse(old.read(path))));
  }
  expect(old.read(".codex/config.toml")).toBe(fresh.read(".codex/config.toml"));
  expect(statesOf(old.init())).toEqual(["present"]);
});

test("the opencode plugin is replaced while it has its first line", () => {
  const tree = workTree();
  const path = ".opencode/plugins/ibid.js";
  tree.init("opencode");
  const plugin = tree.read(path);
  tree.commit({ [path]: `${plugin}// older\n` });
  expect([statesOf(tree.init()), tree.read(path)]).toEqual([["upgraded"], plugin]);
  tree.commit({ [path]: plugin.slice(plugin.indexOf("\n")) });
  expect([statesOf(tree.init()), tree.changes()]).toEqual([["customized"], ""]);
});

test.each([
  [{ "CLAUDE.md": "" }, ["claude-code"]],
  [{ ".vscode/settings.json": "{}", ".cursorrules": "" }, ["vscode", "cursor"]],
  [{ ".github/copilot-instructions.md": "" }, ["copilot-cli"]],
  [{ ".github/workflows/copilot-setup-steps.yml": "" }, ["copilot-cloud"]],
  [{ "opencode.json": "{}" }, ["opencode"]],
  [{}, []],
])("with %j it chooses the agents in use, and a second run changes nothing", (files, expected) => {
  const tree = workTree(files);
  expect(agentsOf(tree.init())).toEqual(expected);
  tree.commit({});
  expect(tree.init().filter(({ state }) => state !== "present")).toEqual([]);
  expect(tree.changes()).toBe("");
});

const ENTRY = '"ibid": {\n\t\t\t"command": "ibid",\n\t\t\t"args": [\n\t\t\t\t"mcp"\n\t\t\t]\n\t\t}';
const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

test.each([
  [
    "comments, tabs, a BOM and CRLF",
    ".cursor/mcp.json",
    windows('// ours\n{\n\t"mcpServers": {\n\t\t"db": { "args": [1,2] } // slow, too\n\t}\n}'),
    windows(`// ours\n{\n\t"mcpServers": {\n\t\t"db": { "args": [1,2] }, // slow, too\n\t\t${ENTRY}\n\t}\n}`),
  ],
  [
    "a trailing comma",
    ".cursor/mcp.json",
    '{\n\t"mcpServers": {\n\t\t"db": {},\n\t},\n}\n',
    `{\n\t"mcpServers": {\n\t\t"db": {},\n\t\t${ENTRY},\n\t},\n}\n`,
  ],
  [
    "one line",
    ".cursor/mcp.json",
    '{"mcpServers":{"db":{}}}',
    '{"mcpServers":{"db":{}, "ibid":{"command":"ibid","args":["mcp"]}}}',
  ],
  [
    "another hook",
    ".cursor/hooks.json",
    '{"version":2,"hooks":{"sessionStart":[{"command":"date"}]}}',
    expect.stringContaining(
      '{"version":2,"hooks":{"sessionStart":[{"command":"date"}, {"command":"ibid context --client cursor || exit 0"}], ',
    ),
  ],
  [
    "TOML's comments",
    ".codex/config.toml",
    windows("[mcp_servers.db] # ours\ncommand = 'db'"),
    windows(
      `${CODEX_WAIT}[mcp_servers.db] # ours\ncommand = 'db'\n\n[mcp_servers.ibid]\ncommand = "ibid"\nargs = ["mcp"]\nenv_vars = ${CODEX_VARIABLES}\n`,
    ),
  ],
  [
    "an inline table and a wait of its own",
    ".codex/config.toml",
    "mcp_optional_startup_grace_ms = 0\nmcp_servers = { db = {} }\n",
    `mcp_optional_startup_grace_ms = 0\nmcp_servers = { ibid = { command = "ibid", args = ["mcp"], env_vars = ${CODEX_VARIABLES} }, db = {} }\n`,
  ],
])("it keeps %s, and the file's mode", (_, path, before, after) => {
  const tree = workTree({ [path]: before });
  chmodSync(join(tree.root, path), 0o660);
  tree.init();
  expect([tree.read(path), statSync(join(tree.root, path)).mode & 0o777]).toEqual([after, 0o660]);
});

test("a person's own version of an entry stays, and is not doubled", () => {
  const tree = workTree({
    ".mcp.json": '{"mcpServers":{"memory":{"command":"/opt/bin/ibid","args":["mcp","--read-only"]}}}',
    ".vscode/mcp.json": '{"servers":{}}',
    ".github/hooks/ibid-vscode.json": '{"hooks":{"SessionStart":[{"command":"npx ibid-memory@1 context"}]}}',
    ".github/hooks/ibid.json": '{"hooks":{"sessionStart":[{"bash":"ibid context || true"}]}}',
  });
  tree.init("vscode", "copilot-cloud");
  expect(tree.git("diff", "--name-only")).toBe(".github/hooks/ibid-vscode.json\n.github/hooks/ibid.json");
  expect(tree.read(".github/hooks/ibid-vscode.json")).toContain('[{"command":"npx ibid-memory@1 context"}]');
  expect(tree.read(".github/hooks/ibid.json")).toContain('[{"bash":"ibid context || true"}]');
  expect(tree.init("vscode", "copilot-cloud")).toMatchObject([
    { state: "customized", flaw: "the hook lacks --enable-memory" },
    { state: "customized" },
    { state: "customized" },
  ]);
});

test("Copilot's one hook enables memory in CI once the cloud agent is set up, and not before", () => {
  const tree = workTree();
  const flags = ["copilot-cli", "copilot-cloud", "copilot-cli"].map((name) => {
    tree.init(name);
    return JSON.parse(tree.read(".github/hooks/ibid.json")).hooks.sessionStart.map(({ bash }) => /--enable/.test(bash));
  });
  expect(flags).toEqual([[false], [true], [true]]);
});

test("files that cannot be parsed are all named with their lines, and nothing changes", () => {
  const tree = workTree({
    ".claude/settings.json": '{\n"hooks": {\n"SessionStart": {}}}',
    ".cursor/mcp.json": '{\n"a": 1\n"b": 2}',
    ".codex/config.toml": "a = 1\n\n\nb = = 2\n",
    ".gemini/settings.json": Buffer.from("\uFEFF{}", "utf16le"),
  });
  expect(() => tree.init()).toThrow(
    /settings.json:3: .* array.\n.cursor\/mcp.json:3: .*\n.codex\/config.toml:4: .*\n.gemini.* UTF-8.\nNo file/,
  );
  expect(tree.changes()).toBe("");
});

test("a link is followed inside the work tree, and never out of it", () => {
  const outside = scratchFolder();
  onTestFinished(outside.remove);
  const tree = workTree({
    ".claude": { linkTo: outside.path },
    ".gemini/settings.json": { linkTo: join(outside.path, "new.json") },
    ".codex": { linkTo: ".git" },
    ".mcp.json": "{}",
    ".cursor/mcp.json": { linkTo: "../.mcp.json" },
  });
  for (const name of ["claude-code", "gemini", "codex"]) expect(() => tree.init(name)).toThrow("symbolic link");
  expect([readdirSync(outside.path), tree.changes()]).toEqual([[], ""]);
  tree.init("cursor", "copilot-cli");
  expect(tree.git("diff", "--name-only")).toBe(".mcp.json");
  expect(Object.keys(JSON.parse(tree.read(".mcp.json")).mcpServers)).toEqual(["ibid"]);
});

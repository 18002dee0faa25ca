import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { writeSettings } from "../../../lib/client/setup/write-settings.ts";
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

const agentsOf = ({ entries }) => [...new Set(entries.map(({ agent }) => agent))];

test("an empty repository gets every agent's settings, in its own format", () => {
  const tree = workTree();
  expect(tree.init().chosen).toBe("all");
  const json = (path) => JSON.parse(tree.read(path));
  const ibid = { command: "ibid", args: ["mcp"] };
  const run = (name) => ({ type: "command", command: `ibid context --client ${name}` });
  const record = (name) => ({ type: "command", command: `ibid history record --client ${name} || exit 0` });
  const onEach = (events, entry) => Object.fromEntries(events.map((event) => [event, [entry]]));
  const grouped = (name, events = ["UserPromptSubmit", "Stop"], more = {}) => ({
    hooks: { SessionStart: [{ hooks: [run(name)] }], ...onEach(events, { hooks: [record(name)] }), ...more },
  });
  expect(json(".mcp.json")).toEqual({ mcpServers: { ibid: { type: "stdio", ...ibid } } });
  expect(json(".claude/settings.json")).toEqual(grouped("claude-code"));
  expect(json(".github/hooks/ibid-vscode.json")).toEqual({
    hooks: { SessionStart: [run("vscode")], ...onEach(["UserPromptSubmit", "PostToolUse"], record("vscode")) },
  });
  const bash = "ibid context --client copilot-cloud --enable-memory";
  expect(json(".github/hooks/ibid.json")).toEqual({
    version: 1,
    hooks: {
      sessionStart: [{ type: "command", bash, timeoutSec: 5 }],
      ...onEach(["userPromptSubmitted", "postToolUse"], {
        type: "command",
        bash: record("copilot-cli").command,
        timeoutSec: 5,
      }),
    },
  });
  expect(json(".cursor/mcp.json")).toEqual({ mcpServers: { ibid } });
  expect(json(".cursor/hooks.json")).toEqual({
    version: 1,
    hooks: {
      sessionStart: [{ command: run("cursor").command }],
      ...onEach(["beforeSubmitPrompt", "afterFileEdit", "afterAgentResponse"], { command: record("cursor").command }),
    },
  });
  expect(parseToml(tree.read(".codex/config.toml"))).toEqual({ mcp_servers: { ibid } });
  expect(json(".codex/hooks.json")).toEqual(grouped("codex"));
  const AfterTool = [{ matcher: "write_file|replace", hooks: [record("gemini")] }];
  expect(json(".gemini/settings.json")).toEqual({
    mcpServers: { ibid },
    ...grouped("gemini", ["BeforeAgent", "AfterAgent"], { AfterTool }),
  });
});

test.each([
  [{ "CLAUDE.md": "" }, ["claude-code"]],
  [{ ".vscode/settings.json": "{}", ".cursorrules": "" }, ["vscode", "cursor"]],
  [{ ".github/copilot-instructions.md": "" }, ["copilot-cli"]],
  [{ ".github/workflows/copilot-setup-steps.yml": "" }, ["copilot-cloud"]],
  [{}, expect.arrayContaining(["codex", "gemini"])],
])("with %j it chooses the agents in use, and a second run changes nothing", (files, expected) => {
  const tree = workTree(files);
  expect(agentsOf(tree.init())).toEqual(expected);
  tree.commit({});
  expect(tree.init().entries.filter(({ state }) => state !== "present")).toEqual([]);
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
    '{"version":2,"hooks":{"sessionStart":[{"command":"date"}, {"command":"ibid context --client cursor"}]' +
      ["beforeSubmitPrompt", "afterFileEdit", "afterAgentResponse"]
        .map((event) => `, "${event}":[{"command":"ibid history record --client cursor || exit 0"}]`)
        .join("") +
      "}}",
  ],
  [
    "TOML's comments",
    ".codex/config.toml",
    windows("[mcp_servers.db] # ours\ncommand = 'db'"),
    windows(`[mcp_servers.db] # ours\ncommand = 'db'\n\n[mcp_servers.ibid]\ncommand = "ibid"\nargs = ["mcp"]\n`),
  ],
  [
    "an inline table",
    ".codex/config.toml",
    "mcp_servers = { db = {} }\n",
    'mcp_servers = { ibid = { command = "ibid", args = ["mcp"] }, db = {} }\n',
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
    ".github/hooks/ibid-vscode.json": JSON.stringify({
      hooks: {
        SessionStart: [{ command: "npx ibid-memory@1 context" }],
        UserPromptSubmit: [{ command: "npx ibid-memory@1 history record" }],
        PostToolUse: [{ command: "/opt/bin/ibid history record" }],
      },
    }),
    ".github/hooks/ibid.json": '{"hooks":{"sessionStart":[{"bash":"ibid context || true"}]}}',
  });
  expect(tree.init("vscode", "copilot-cloud").entries).toMatchObject([
    { state: "customized", flaw: "the hook lacks --enable-memory" },
    { state: "customized" },
    { state: "customized" },
    { state: "customized" },
  ]);
  expect(tree.changes()).toBe("");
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

import { join } from "node:path";

const installed = (path) => join(process.env.CLIENTS_FOLDER, path);
const native = `${process.platform}-${process.arch}`;
const patch = (path, from, to) => `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`;
/** Codex's current models call its tools from a script. */
const inScript = (tool, input) => ({ tool: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` });

/**
 * How to run each client headless against a mock model at `url`, and its tool calls. `home` has the settings that its
 * user would make by hand: the model, and trust in the folder. Everything about Ibid comes from `ibid init`.
 */
export const clients = {
  "claude-code": {
    command: (prompt) => [
      installed(`@anthropic-ai/claude-code-${native}/claude`),
      ...["-p", prompt, "--allowedTools", "mcp__ibid", "Read", "Edit", "Bash"],
    ],
    env: ({ url, key }) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: key,
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    home: () => ({}),
    findTools: { tool: "ToolSearch", input: { query: "+ibid", max_results: 10 } },
    read: (file_path) => ({ tool: "Read", input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({ tool: "Edit", input: { file_path, old_string, new_string } }),
    shell: (command) => ({ tool: "Bash", input: { command } }),
    delegate: (prompt) => ({
      tool: "Agent",
      input: { description: "Look", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
  },
  codex: {
    command: (prompt) => [
      ...[process.execPath, installed("@openai/codex/bin/codex.js"), "exec"],
      ...["--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", prompt],
    ],
    env: ({ key }) => ({ MOCK_KEY: key }),
    home: ({ url, root }) => ({
      ".codex/config.toml": `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"

[projects."${root}"]
trust_level = "trusted"
`,
    }),
    read: (path) => inScript("exec_command", { cmd: `cat ${path}` }),
    edit: (path, from, to) => inScript("apply_patch", patch(path, from, to)),
    shell: (cmd) => inScript("exec_command", { cmd }),
    mcp: (tool, input) => inScript(`mcp__ibid__${tool}`, input),
    delegate: (message) => ({ tool: "spawn_agent", input: { task_name: "look", message, fork_turns: "none" } }),
    awaitDelegate: { tool: "wait_agent", input: { timeout_ms: 60_000 } },
  },
  gemini: {
    command: (prompt) => [
      ...[process.execPath, installed("@google/gemini-cli/bundle/gemini.js")],
      ...["-m", "gemini-2.5-flash", "-p", prompt, "--approval-mode", "yolo"],
    ],
    env: ({ url, key }) => ({ GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: url }),
    home: ({ root }) => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
      ".gemini/trustedFolders.json": { [root]: "TRUST_FOLDER" },
    }),
    read: (file_path) => ({ tool: "read_file", input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      tool: "replace",
      input: { file_path, old_string, new_string, instruction: "Change it" },
    }),
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  },
  "copilot-cli": {
    command: (prompt) => [
      installed(`@github/copilot-${native}/copilot`),
      ...["-p", prompt, "--allow-tool", "ibid", "--allow-tool", "write", "--allow-tool", "shell"],
    ],
    env: ({ url, key }) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_MODEL: "gpt-4.1",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: key,
    }),
    home: ({ root }) => ({ ".copilot/config.json": { trustedFolders: [root] } }),
    read: (path) => ({ tool: "view", input: { path } }),
    edit: (path, old_str, new_str) => ({ tool: "edit", input: { path, old_str, new_str } }),
    shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    delegate: (prompt) => ({
      tool: "task",
      input: { name: "look", description: "Look", prompt, agent_type: "general-purpose", mode: "sync" },
    }),
  },
  opencode: {
    /** `opencode run` exits at the first stop. Its terminal interface keeps a server like this one. */
    serve: [installed(`opencode-${native}/bin/opencode`), "serve", "--hostname", "127.0.0.1", "--port", "4096"],
    attach: ["--attach", "http://127.0.0.1:4096"],
    asReceived: (prompt) => `"${prompt}"`,
    command: (prompt) => [installed(`opencode-${native}/bin/opencode`), "run", prompt],
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      // It tries to install its plugin types, and would retry for over a minute without a network.
      npm_config_offline: "true",
    }),
    home: ({ url, key }) => ({
      ".config/opencode/opencode.json": {
        model: "mock/mock",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: key },
            models: { mock: {} },
          },
        },
      },
    }),
    read: (filePath) => ({ tool: "read", input: { filePath } }),
    edit: (filePath, oldString, newString) => ({ tool: "edit", input: { filePath, oldString, newString } }),
    shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    delegate: (prompt) => ({ tool: "task", input: { description: "Look", prompt, subagent_type: "general" } }),
  },
};

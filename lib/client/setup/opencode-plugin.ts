import type { Entry } from "./entries.ts";

const MARK = "// Written by `ibid init`, which keeps it up to date. Delete this line to keep changes of your own.";

/** opencode has no hook settings, so this plugin passes its events to `ibid context` in Claude Code's shapes. */
const PLUGIN = `${MARK}
import { execFile } from "node:child_process";

const tools = { read: "Read", edit: "Edit", write: "Write", apply_patch: "apply_patch", bash: "Bash" };

export const Ibid = async ({ client, directory }) => {
  const sessions = new Map();
  // A failure gives nothing, so that a teammate without ibid is never blocked.
  const ask = (hook_event_name, session_id, fields) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10_000, shell: process.platform === "win32" };
      const child = execFile("ibid", ["context", "--client", "opencode"], options, (_, output) => resolve(output));
      child.stdin?.on("error", () => {}).end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }));
    })
      .then(JSON.parse)
      .then((output) => output.reason ?? output.hookSpecificOutput.additionalContext)
      .catch(() => "");

  return {
    async config(config) {
      config.mcp = { ibid: { type: "local", command: ["ibid", "mcp"] }, ...config.mcp };
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      if (!sessions.has(sessionID)) {
        const { data } = await client.session.get({ path: { id: sessionID } });
        // A sub-agent has a session of its own, and its prompts are not the person's words.
        const who = data?.parentID ? { session_id: data.parentID, agent_id: sessionID } : {};
        sessions.set(sessionID, { who, start: await ask(who.agent_id ? "SubagentStart" : "SessionStart", sessionID, who) });
      }
      const session = sessions.get(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (typed.length === 0) return;
      session.sentBack = false;
      const prompt = typed.map((part) => part.text).join("\\n");
      const text = await ask("UserPromptSubmit", sessionID, { ...session.who, prompt });
      if (text) parts.push({ ...typed[0], id: \`\${typed.at(-1).id}-ibid\`, messageID: message.id, text, synthetic: true });
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const text = sessions.get(sessionID)?.start;
      if (text) system.push(text);
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!tools[tool]) return;
      const error = result.metadata?.exit ? \`Exit code \${result.metadata.exit}\\n\${result.output}\` : undefined;
      const tool_input = { file_path: args.filePath, command: args.command ?? args.patchText };
      const fields = { ...sessions.get(sessionID)?.who, tool_name: tools[tool], tool_input, error };
      const text = await ask(error ? "PostToolUseFailure" : "PostToolUse", sessionID, fields);
      if (text) result.output += \`\\n\\n\${text}\`;
    },
    async "experimental.text.complete"({ sessionID }, { text }) {
      if (sessions.has(sessionID)) sessions.get(sessionID).answer = text;
    },
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID;
      const session = sessions.get(id);
      if (!session || session.who.agent_id) return;
      if (type === "session.compacted") session.start = await ask("SessionStart", id, { source: "compact" });
      if (type !== "session.idle") return;
      const text = await ask("Stop", id, { last_assistant_message: session.answer, stop_hook_active: session.sentBack });
      if (!text) return;
      session.sentBack = true;
      await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text, synthetic: true }] } });
    },
  };
};
`;

export function opencodePlugin(path: string): Entry {
  return (files) => {
    const file = files.open(path);
    const found = file.text.replaceAll("\r\n", "\n");
    if (found === PLUGIN) return { path, state: "present" };
    if (found && !found.startsWith(MARK)) return { path, state: "customized" };
    file.text = PLUGIN.replaceAll("\n", file.eol);
    return { path, state: found ? "upgraded" : "added" };
  };
}

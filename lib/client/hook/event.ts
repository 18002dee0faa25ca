import { orUndefined } from "../../base/or-undefined.ts";
import type { Fields } from "./input.ts";

/** Each client's names for the events, in lower case. Cursor's prompt and edit events pass no text to the model. */
const eventNames = {
  start: ["sessionstart"],
  subagent: ["subagentstart"],
  compact: ["precompact", "precompress"],
  prompt: ["userpromptsubmit", "userpromptsubmitted", "beforeagent"],
  tool: ["posttooluse", "posttoolusefailure", "aftertool"],
  stop: ["stop", "agentstop", "afteragent"],
};

/** Each client's names for its tools, in lower case. */
const toolNames = {
  read: ["read", "read_file", "view"],
  edit: ["edit", "multiedit", "notebookedit", "write", "write_file", "replace", "create", "apply_patch"],
  shell: ["bash", "shell", "powershell", "run_shell_command"],
};

/** What Ibid uses of the JSON that an agent gives its hooks, whichever agent it is. */
export type HookEvent = ReturnType<typeof eventOf>;

export type ToolCall = NonNullable<HookEvent["tool"]>;

const firstText = (...values: unknown[]) =>
  values.find((value) => typeof value === "string" && value) as string | undefined;

/** Copilot CLI may pass an object as a JSON string. */
const fieldsOf = (value: unknown): Fields => ({
  ...(typeof value === "string" ? orUndefined(() => JSON.parse(value)) : value),
});

function keyOf<Key extends string>(names: Record<Key, string[]>, name = ""): Key | undefined {
  return (Object.keys(names) as Key[]).find((key) => names[key].includes(name.toLowerCase()));
}

/** `named` is the event's name from the command line, for a client whose input has none. */
export function eventOf(fields: Fields, named?: string) {
  const name = firstText(named, fields.hook_event_name, fields.hookEventName);
  const kind = name ? keyOf(eventNames, name) : kindByFields(fields);
  return {
    /** Undefined for an event at which Ibid delivers nothing. */
    kind,
    /** The agent's name for the event, which the answer must repeat. */
    name: /^[A-Z]\w{1,40}$/.test(name ?? "") ? name : undefined,
    // Cursor names its folders, and may run a hook from elsewhere.
    cwd: firstText(fields.cwd, (fields.workspace_roots as unknown[] | undefined)?.[0]),
    // Copilot CLI gives a sub-agent a session id of its own, but only after its start.
    session: firstText(fields.parentAgentId, fields.session_id, fields.sessionId, fields.conversation_id),
    /** Set within a sub-agent, which has a context of its own. */
    subagent: firstText(fields.agent_id, fields.parentAgentId && fields.agentId),
    /** Why the session starts, such as `resume`. */
    source: firstText(fields.source),
    // Gemini CLI adds what earlier hooks printed to the prompt.
    prompt: firstText(fields.prompt)
      ?.replace(/<hook_context>[\s\S]*?(?:<\/hook_context>|$)/g, "")
      .trim(),
    tool: kind === "tool" ? toolCallOf(fields, name) : undefined,
    /** A hook has sent the agent back once already. */
    isSecondStop: fields.stop_hook_active === true || Number(fields.loop_count) > 0,
  };
}

/** Copilot CLI does not name the event. */
function kindByFields(fields: Fields): keyof typeof eventNames {
  if (fields.toolName || fields.tool_name) return "tool";
  if (fields.stopReason || "stop_hook_active" in fields) return "stop";
  if (fields.agentName) return "subagent";
  return fields.prompt ? "prompt" : "start";
}

function toolCallOf(fields: Fields, event = "") {
  const input = fieldsOf(fields.tool_input ?? fields.toolArgs);
  const kind = keyOf(toolNames, firstText(fields.tool_name, fields.toolName));
  if (!kind) return undefined;
  const text = firstText(input.command, input.input, input.patchText, fields.toolArgs) ?? "";
  const file = firstText(input.file_path, input.filePath, input.notebook_path, input.path);
  const patched = [...text.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path]) => path);
  return {
    kind,
    files: (file ? [file] : patched) as string[],
    command: kind === "shell" ? text : "",
    ...outcomeOf(fields, event),
  };
}

const LAST_LINES = 8;

function outcomeOf(fields: Fields, event: string): { failed: boolean; output: string } {
  const response = fields.tool_response ?? fields.toolResult ?? fields.tool_result;
  const { llmContent, textResultForLlm, text_result_for_llm } = fieldsOf(response);
  const output = firstText(fields.error, response, llmContent, textResultForLlm, text_result_for_llm) ?? "";
  if (/failure$/i.test(event)) return { failed: true, output };
  const end = output.trimEnd().split("\n").slice(-LAST_LINES).join("\n");
  const code = /\bexit code:? (\d+)/i.exec(end)?.[1];
  // Codex passes the bare output with no exit code, so its last lines have to tell.
  const looksFailed = output === response && /error|\b(?:fail(?:ed)?|fatal|not found|no such|denied)\b/i.test(end);
  return { failed: code ? code !== "0" : looksFailed, output };
}

import { isDeepStrictEqual } from "node:util";
import type { AgentName } from "../../domain/agent-names.ts";
import { type Entry, GEMINI_ENV, type Placed, runs } from "./entries.ts";
import { addTo, readArray, readObject, replaceIn } from "./json-settings.ts";
import type { SettingsFile } from "./settings-files.ts";

interface HookLayout {
  /** The client's events, each with the tools that it is limited to, or "" for no limit. */
  events: Record<string, string>;
  entry: (command: string, matcher?: string) => object;
  /** The entry as earlier releases wrote it, where that differs. */
  formerEntry?: HookLayout["entry"];
  version?: number;
}

const only = (matcher?: string) => (matcher ? { matcher } : {});
const typed = (command: string) => ({ type: "command", command });
const grouped = (command: string, matcher?: string) => ({ ...only(matcher), hooks: [typed(command)] });
const commonEvents = { SessionStart: "", SubagentStart: "", UserPromptSubmit: "", Stop: "" };

const copilot: HookLayout = {
  events: {
    sessionStart: "",
    subagentStart: "",
    userPromptSubmitted: "",
    postToolUse: "view|edit|create|apply_patch|bash",
    agentStop: "",
  },
  entry: (bash, matcher) => ({ type: "command", ...only(matcher), bash, timeoutSec: 5 }),
  version: 1,
};

const layouts: Record<Exclude<AgentName, "opencode">, HookLayout> = {
  "claude-code": {
    events: { ...commonEvents, PostToolUse: "Read|Edit|Write|Bash", PostToolUseFailure: "Bash" },
    entry: grouped,
  },
  codex: { events: { ...commonEvents, PostToolUse: "Bash|apply_patch" }, entry: grouped },
  gemini: {
    events: {
      SessionStart: "",
      BeforeAgent: "",
      AfterTool: "read_file|replace|write_file|run_shell_command",
      AfterAgent: "",
    },
    entry: (command, matcher) => ({ ...only(matcher), hooks: [{ ...typed(command), env: GEMINI_ENV }] }),
    formerEntry: grouped,
  },
  "copilot-cli": copilot,
  "copilot-cloud": copilot,
  // VS Code ignores matchers.
  vscode: { events: { ...commonEvents, PostToolUse: "" }, entry: typed },
  cursor: {
    events: {
      sessionStart: "",
      postToolUse: "Read|Write|Shell",
      stop: "",
      // These three only record history, since Cursor passes none of their output to the model.
      beforeSubmitPrompt: "",
      afterFileEdit: "",
      afterAgentResponse: "",
    },
    entry: (command, matcher) => ({ ...only(matcher), command }),
    version: 1,
  },
};

type Client = keyof typeof layouts;

/** The cloud agent needs --enable-memory, because CI is set there. */
const contextFor = (name: Client) =>
  `ibid context --client ${name}${name === "copilot-cloud" ? " --enable-memory" : ""}`;
/** These settings are shared with teammates, so `|| exit 0` keeps a missing `ibid` from blocking their agents. */
const commandFor = (name: Client) => `${contextFor(name)} || exit 0`;

/** What `init` may have written for this event before: a start-up hook, a history hook, or Copilot CLI's for the cloud's. */
function formerEntries(name: Client, matcher: string): object[] {
  const { entry, formerEntry = entry } = layouts[name];
  const record = `ibid history record --client ${name} || exit 0`;
  const own = [formerEntry(contextFor(name)), formerEntry(record), formerEntry(record, "write_file|replace")];
  if (name !== "copilot-cloud") return own;
  return [...own, entry(commandFor("copilot-cli"), matcher), ...formerEntries("copilot-cli", matcher)];
}

function placeHook(file: SettingsFile, name: Client, event: string, matcher: string): Placed["state"] {
  const { entry, version } = layouts[name];
  const [keys, wanted] = [["hooks", event], entry(commandFor(name), matcher)];
  if (formerEntries(name, matcher).some((former) => replaceIn(file, keys, "array", former, wanted))) return "upgraded";
  const found = readArray(file, keys).find((hook) => runs("context", hook));
  if (found) return isDeepStrictEqual(found, wanted) ? "present" : "customized";
  if (version && !("version" in readObject(file, []))) addTo(file, [], { version });
  addTo(file, keys, [wanted]);
  return "added";
}

/** All the hooks of one client, as one entry. */
export function hooks(name: Client, path: string): Entry {
  return (files) => {
    const file = files.open(path);
    // Copilot CLI and the cloud agent run every hook in .github/hooks, so they share the cloud agent's once it is set up.
    const client = name === "copilot-cli" && file.text.includes(contextFor("copilot-cloud")) ? "copilot-cloud" : name;
    const { events } = layouts[client];
    const states = Object.entries(events).map(([event, matcher]) => placeHook(file, client, event, matcher));
    const isNew = states.every((state) => state === "added");
    const isChanged = states.includes("added") || states.includes("upgraded");
    const state = isNew ? "added" : isChanged ? "upgraded" : states.includes("customized") ? "customized" : "present";
    const isOff = (hook: unknown) => runs("context", hook) && !/enable.memory/i.test(JSON.stringify(hook));
    const lacksFlag = name === "copilot-cloud" && readArray(file, ["hooks", "sessionStart"]).some(isOff);
    return { path, state, flaw: lacksFlag ? "the hook lacks --enable-memory" : undefined };
  };
}

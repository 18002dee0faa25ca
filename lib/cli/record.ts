import { parseArgs } from "node:util";
import { eventOf, type HookEvent } from "../client/hook/event.ts";
import { runningAgent } from "../client/hook/formats.ts";
import { type Fields, readHookFields } from "../client/hook/input.ts";
import { readSettings } from "../client/settings.ts";
import { agentNamed } from "../domain/agent-names.ts";
import { printNotice } from "./output.ts";

const INPUT_TIMEOUT_MS = 2000;

/** Prints nothing to stdout and exits 0: a hook's output reaches the model, and its exit code can block the prompt. */
export async function record(args: string[]): Promise<void> {
  const { client } = parseArgs({ args, options: { client: { type: "string" } }, strict: false }).values;
  // Read stdin even when history is off, or the agent's write would fail.
  const fields = await readHookFields(INPUT_TIMEOUT_MS);
  await recordIfOn(runningAgent(agentNamed(`${client}`)), eventOf(fields), fields);
  process.exit(0);
}

export async function recordIfOn(agent: string | undefined, event: HookEvent, fields: Fields): Promise<void> {
  try {
    const { history, off } = readSettings();
    if (history && !off) await (await import("../client/history/record.ts")).recordEvent(agent, event, fields);
  } catch (error) {
    printNotice(`Ibid recorded nothing. ${(error as Error).message}`);
  }
}

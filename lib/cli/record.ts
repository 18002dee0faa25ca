import { parseArgs } from "node:util";
import { readHookFields } from "../client/hook/input.ts";
import { readSettings } from "../client/settings.ts";
import { agentNamed } from "../client/setup/agent-names.ts";
import { printNotice } from "./output.ts";

const INPUT_TIMEOUT_MS = 2000;

/** Prints nothing to stdout and exits 0: a hook's output reaches the model, and its exit code can block the prompt. */
export async function record(args: string[]): Promise<void> {
  try {
    const { client } = parseArgs({ args, options: { client: { type: "string" } }, strict: false }).values;
    const { history, off } = readSettings();
    // Read stdin even when history is off, or the agent's write would fail.
    const fields = await readHookFields(INPUT_TIMEOUT_MS);
    if (history && !off) {
      const { recordEvent } = await import("../client/history/record.ts");
      await recordEvent(typeof client === "string" ? agentNamed(client) : undefined, fields);
    }
  } catch (error) {
    printNotice(`Ibid recorded nothing. ${(error as Error).message}`);
  }
  process.exit(0);
}

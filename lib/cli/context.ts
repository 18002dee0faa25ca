import { parseArgs } from "node:util";
import { createApi } from "../client/api.ts";
import { type HookFormat, hookFormatOf, MAX_HOOK_CHARACTERS } from "../client/hook/formats.ts";
import { type HookInput, readHookInput } from "../client/hook/input.ts";
import { announceSession } from "../client/hook/session-link.ts";
import { filesLoadedBy } from "../client/loaded-files.ts";
import { findPlace } from "../client/place.ts";
import { masked, recall } from "../client/recall.ts";
import { readConnection } from "../client/settings.ts";
import { agentNames } from "../client/setup/agent-names.ts";
import { whyMemoryIsOff } from "../client/switch.ts";
import { withBriefing } from "../domain/notes/briefing.ts";
import { printable, printNotice } from "./output.ts";

const DEFAULT_TIMEOUT_SECONDS = 2;
/** The timeout counts from the start of the process, and printing and exiting need time too. */
const EXIT_MS = 350;
/** Even at four bytes a character, this is within the limit for a task. */
const PROMPT_CHARACTERS = 4000;
const ENVELOPE = 200;

const plain: HookFormat = (text) => text;

/** An agent blocks on this hook, so it has a deadline and always exits 0: some agents stop on any other code. */
export async function context(args: string[]): Promise<void> {
  const { client, explain, enableMemory, task } = readOptions(args);
  const format = (client && hookFormatOf(client)) || plain;
  if (client && format === plain) printNotice(`There is no client ${client}. Choose from ${agentNames.join(", ")}.`);
  let input: HookInput = {};
  const unavailable = (why: string) =>
    format(`Ibid's memory is unavailable, so go on without it. ${why.slice(0, 500)}`, input);

  async function answer(): Promise<string> {
    // The hook's folder is nearly always the current one, so start git before reading the input.
    const here = findPlace(process.cwd());
    // Preloads the module while git runs.
    void import("node:http");
    input = await readHookInput();
    const off = whyMemoryIsOff({ enableMemory });
    if (off && explain) return `Nothing would be sent. ${off}`;
    if (off) {
      printNotice(off);
      return "";
    }
    if (!explain && input.session && !(await import("../client/hook/inject-once.ts")).claimInjection(input)) return "";
    const connection = readConnection();
    const prompt = task ?? input.prompt;
    const [place, query] = await Promise.all([
      input.cwd && input.cwd !== process.cwd() ? findPlace(input.cwd) : here,
      prompt && asTask(prompt),
    ]);
    // An invalid session id is dropped, which loses only that session's notes instead of failing the recall.
    const session = /^[\x21-\x7e]{1,200}$/.test(input.session ?? "") ? input.session : undefined;
    const asked = { query, loadedFiles: filesLoadedBy(client, place.workspace?.root), notes: true, session };
    if (explain) return (await import("../client/hook/explain.ts")).explainRecall(connection.url, place, asked);
    if (session && !input.prompt) announceSession(place.workspace?.root ?? place.folder, session, input.source);
    const api = createApi(connection);
    const recallWithin = (maxChars?: number) => recall(api, place, { ...asked, maxChars });
    const first = recallWithin();
    // JSON escaping makes the output longer by an amount that is known only afterwards, so retry with less room.
    for (let room = format === plain ? Number.POSITIVE_INFINITY : MAX_HOOK_CHARACTERS - ENVELOPE; ; ) {
      const { text } = await withBriefing((maxChars) => (maxChars ? recallWithin(maxChars) : first), room);
      const printed = text && printable(format(text, input));
      if (format === plain || printed.length < MAX_HOOK_CHARACTERS) return printed;
      room = Math.floor((text.length * (MAX_HOOK_CHARACTERS - ENVELOPE)) / printed.length);
    }
  }

  const late = new Promise<string>((resolve) => {
    if (!explain)
      setTimeout(() => resolve(unavailable("It did not answer in time.")), timeoutMs() - EXIT_MS - performance.now());
  });
  const failed = ({ message }: Error) => (explain ? `Nothing would be sent. ${message}` : unavailable(message));
  const output = await Promise.race([answer().catch(failed), late]);
  process.stdout.on("error", () => process.exit(0));
  process.stdout.write(output && `${printable(output)}\n`, () => process.exit(0));
}

/** Uses `parseArgs`, because commander takes longer to load than this command takes to run. */
function readOptions(args: string[]) {
  const options = {
    client: { type: "string" },
    task: { type: "string" },
    explain: { type: "boolean" },
    "enable-memory": { type: "boolean" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const unknown = [...Object.keys(values).filter((name) => !Object.hasOwn(options, name)), ...positionals];
  if (unknown.length > 0) printNotice(`Ignored: ${unknown.join(", ")}. Add --help for usage.`);
  return {
    client: typeof values.client === "string" ? values.client : undefined,
    task: typeof values.task === "string" ? values.task : undefined,
    explain: values.explain === true,
    enableMemory: values["enable-memory"] === true,
  };
}

function timeoutMs(): number {
  const given = process.env.IBID_HOOK_TIMEOUT_SECONDS;
  const seconds = Number(given || DEFAULT_TIMEOUT_SECONDS);
  if (seconds >= 1 && seconds <= 600) return seconds * 1000;
  printNotice("Ignored: IBID_HOOK_TIMEOUT_SECONDS must be a number from 1 to 600.");
  return DEFAULT_TIMEOUT_SECONDS * 1000;
}

/** Truncates after masking, since half of a secret would not be recognized. */
async function asTask(prompt: string): Promise<string> {
  return (await masked(prompt.slice(0, 5 * PROMPT_CHARACTERS))).slice(0, PROMPT_CHARACTERS).toWellFormed();
}

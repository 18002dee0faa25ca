import { parseArgs } from "node:util";
import { isIbidError } from "../base/errors.ts";
import { createApi } from "../client/api.ts";
import { outputOnce } from "../client/hook/compose.ts";
import { eventOf } from "../client/hook/event.ts";
import { hookOutput, MAX_HOOK_CHARACTERS, runningAgent } from "../client/hook/formats.ts";
import { readHookFields } from "../client/hook/input.ts";
import { asTask, deliveryFor, type Hook, recallFor, requestAt, sessionOf } from "../client/hook/moments.ts";
import { noteRun, stateOf } from "../client/hook/session-state.ts";
import { filesLoadedBy } from "../client/loaded-files.ts";
import { findPlace, type Place } from "../client/place.ts";
import { reportDeliveries } from "../client/report-deliveries.ts";
import { readConnection } from "../client/settings.ts";
import { whyMemoryIsOff } from "../client/switch.ts";
import { agentNamed, agentNames } from "../domain/agent-names.ts";
import { printable, printNotice } from "./output.ts";
import { recordIfOn } from "./record.ts";

const DEFAULT_TIMEOUT_SECONDS = 2;
/** The timeout counts from the start of the process, and printing and exiting need time too. */
const EXIT_MS = 350;

type Options = ReturnType<typeof readOptions>;

/** An agent blocks on this hook, so it has a deadline and always exits 0: some agents stop on any other code. */
export async function context(args: string[]): Promise<void> {
  const options = readOptions(args);
  const agent = runningAgent(options.client ? agentNamed(options.client) : undefined);
  if (options.client && !agent)
    printNotice(`There is no client ${options.client}. Choose from ${agentNames.join(", ")}.`);
  const fields = await readHookFields();
  const event = eventOf(fields, options.event);
  let connecting: ReturnType<Hook["connect"]> | undefined;
  const { uncounted } = options;
  const hook: Hook = {
    agent,
    event,
    uncounted,
    ...stateOf(event),
    receipts: [],
    connect: () => (connecting ??= connect(hook)),
  };

  const late = new Promise<undefined>((resolve) => {
    if (!options.explain) setTimeout(resolve, timeoutMs() - EXIT_MS - performance.now(), undefined);
  });
  const answering = options.explain ? explain(hook, options).then(withNothingGiven) : answer(hook, options);
  const recording = agent && !options.explain && recordIfOn(agent, event, fields);
  const { output, givenIds } = await Promise.race([answering, late]).then(
    (answered) => answered ?? withNothingGiven(unavailable(hook, "It did not answer in time.")),
    // A repository without Ibid is no failure: a person's own settings run this hook in all of theirs.
    (error) => withNothingGiven(isIbidError(error, "not_found") ? "" : unavailable(hook, error.message)),
  );
  const reporting =
    hook.receipts.length > 0 &&
    hook.connect().then(({ api }) => reportDeliveries(api, agent ?? "cli", hook.receipts, givenIds));
  await Promise.race([Promise.all([recording, reporting]), late]);
  process.stdout.on("error", () => process.exit(0));
  process.stdout.write(output && `${printable(output)}\n`, () => process.exit(0));
}

const withNothingGiven = (output: string) => ({ output, givenIds: [] });

async function connect({ agent, event }: Hook) {
  const finding = findPlace(event.cwd ?? process.cwd());
  // Preloads the module while git runs.
  void import("node:http");
  const place = await finding;
  if (agent) noteRun(agent, place.workspace?.root ?? place.folder);
  return { api: createApi(readConnection()), place };
}

/** Said once in a session, and never at a stop, where any output sends the agent back. */
function unavailable({ agent, event, session }: Hook, why: string): string {
  if (event.kind === "stop" || !session.add("failed")) return "";
  return hookOutput(agent, event, `Ibid's memory is unavailable, so go on without it. ${why.slice(0, 500)}`);
}

async function answer(hook: Hook, options: Options) {
  const { agent, event } = hook;
  const off = whyMemoryIsOff(options);
  if (off) {
    if (!agent || event.kind === "start") printNotice(off);
    return withNothingGiven("");
  }
  const recallAsked = async () => recallFor(hook, await requestOf(hook, options, (await hook.connect()).place));
  const delivery = await (isAsked(hook, options) ? recallAsked() : deliveryFor(hook));
  const wrap = (text: string) => printable(hookOutput(agent, event, text));
  return outputOnce(delivery, hook.context, wrap, agent ? MAX_HOOK_CHARACTERS : Number.POSITIVE_INFINITY);
}

/** With `--task` or without `--client`, a person or a script has asked, and gets an ordinary recall. */
const isAsked = ({ agent }: Hook, { task }: Options) => !agent || task !== undefined;

async function requestOf(hook: Hook, options: Options, place: Place) {
  const prompt = options.task ?? hook.event.prompt;
  const query = prompt && (await asTask(prompt));
  if (!isAsked(hook, options)) return { ...requestAt(query ? "prompt" : "start", hook, place), query };
  const session = sessionOf(hook.event);
  return { query, loadedFiles: filesLoadedBy(hook.agent, place.workspace?.root), notes: true, session };
}

async function explain(hook: Hook, options: Options): Promise<string> {
  try {
    const off = whyMemoryIsOff(options);
    if (off) return `Nothing would be sent. ${off}`;
    const place = await findPlace(hook.event.cwd ?? process.cwd());
    const { explainRecall } = await import("../client/hook/explain.ts");
    return await explainRecall(readConnection().url, place, await requestOf(hook, options, place));
  } catch (error) {
    return `Nothing would be sent. ${(error as Error).message}`;
  }
}

/** Uses `parseArgs`, because commander takes longer to load than this command takes to run. */
function readOptions(args: string[]) {
  const options = {
    client: { type: "string" },
    event: { type: "string" },
    task: { type: "string" },
    explain: { type: "boolean" },
    uncounted: { type: "boolean" },
    "enable-memory": { type: "boolean" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const unknown = [...Object.keys(values).filter((name) => !Object.hasOwn(options, name)), ...positionals];
  if (unknown.length > 0) printNotice(`Ignored: ${unknown.join(", ")}. Add --help for usage.`);
  return {
    client: typeof values.client === "string" ? values.client : undefined,
    event: typeof values.event === "string" ? values.event : undefined,
    task: typeof values.task === "string" ? values.task : undefined,
    explain: values.explain === true,
    uncounted: values.uncounted === true || undefined,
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

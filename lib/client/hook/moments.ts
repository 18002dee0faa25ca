import { resolve } from "node:path";
import type { AgentName } from "../../domain/agent-names.ts";
import { limits } from "../../domain/limits.ts";
import type { Moment } from "../../domain/moment.ts";
import { remarkOn } from "../../domain/policy.ts";
import { CONTRADICTED, composeRecallText, MAX_CONTRADICTIONS } from "../../domain/recall-text.ts";
import type { Api } from "../api.ts";
import { changedIn } from "../changed-files.ts";
import { filesLoadedBy } from "../loaded-files.ts";
import { type Place, pathInTree, readFirstKnown, sourcesOf } from "../place.ts";
import { masked, recall } from "../recall.ts";
import type { RecallArguments } from "../recall-plan.ts";
import type { Receipt } from "../report-deliveries.ts";
import { askSensitivePaths, spellingsOf } from "../sensitive-paths.ts";
import { type Delivery, idsGiven } from "./compose.ts";
import type { HookEvent, ToolCall } from "./event.ts";
import { announceSession } from "./session-link.ts";
import { digest, removeOldSessions, type SessionState } from "./session-state.ts";
import {
  forgetFailure,
  noteFailure,
  pathsNamedBy,
  replacesFailed,
  wordsOf,
  writtenByCommand,
} from "./shell-command.ts";
import { claimStart } from "./start-once.ts";

export interface Hook extends SessionState {
  agent: AgentName | undefined;
  event: HookEvent;
  /** Called only when needed, since most tool calls need neither git nor the server. */
  connect(): Promise<{ api: Api; place: Place }>;
  /** Of this event's recalls. */
  receipts: Receipt[];
  /** Leaves this run out of the usage counts, as `ibid doctor` does. */
  uncounted?: boolean;
}

const FACTS_AT_MOST: Record<Moment, number> = { start: 30, prompt: 5, file: 3, failure: 3 };
const START_FACT_CHARACTERS = 3000;
/** Even at four bytes a character, this is within the limit for a task. */
const PROMPT_CHARACTERS = 4000;
const ERROR_CHARACTERS = 1000;
/** The context lacks what a start gives, so the next prompt brings it. */
const NEEDS_START = "needs-start";
const STORE_HINT =
  "A command failed and then passed in another form. If the working form will matter again, store it with Ibid's store_memory.";

export function deliveryFor(hook: Hook): Promise<Delivery> | Delivery {
  const { kind, tool } = hook.event;
  if (kind === "start" || kind === "subagent") return atStart(hook);
  if (kind === "prompt") return atPrompt(hook);
  if (kind === "stop") return atStop(hook);
  if (kind === "compact") startAfresh(hook);
  return tool ? afterTool(hook, tool) : {};
}

/** Keeps both ends of a long prompt, where a question stands around a pasted log. It cuts after masking, since half of a secret would not be recognized. */
export async function asTask(prompt: string): Promise<string> {
  const ends = (text: string, each: number) =>
    text.length > 2 * each ? `${text.slice(0, each)}\n${text.slice(-each)}` : text;
  return ends(await masked(ends(prompt, 5 * PROMPT_CHARACTERS)), PROMPT_CHARACTERS / 2).toWellFormed();
}

export function requestAt(moment: Moment, { agent, event, context }: Hook, { workspace }: Place): RecallArguments {
  const common = { moment, limit: FACTS_AT_MOST[moment], loadedFiles: filesLoadedBy(agent, workspace?.root) };
  // A start excludes nothing, or each resume would bring the next batch of facts.
  if (moment === "start") return { ...common, notes: true, session: sessionOf(event), maxChars: 20_000 };
  return { ...common, exclude: idsGiven(context).slice(0, limits.recalledFacts) };
}

/** An invalid id is dropped, which loses only that session's notes instead of failing the recall. */
export const sessionOf = ({ session }: HookEvent) => (/^[\x21-\x7e]{1,200}$/.test(session ?? "") ? session : undefined);

export async function recallFor(hook: Hook, request: RecallArguments) {
  const { api, place } = await hook.connect();
  const recalled = await recall(api, place, { ...request, uncounted: hook.uncounted });
  if (hook.uncounted) return recalled;
  // A fact that both a prompt and a late start bring counts for the prompt.
  hook.receipts[request.moment === "start" ? "push" : "unshift"](recalled.receipt);
  return recalled;
}

async function recallAt(moment: Moment, hook: Hook, about: RecallArguments = {}) {
  return recallFor(hook, { ...requestAt(moment, hook, (await hook.connect()).place), ...about });
}

function startAfresh({ context }: Hook): void {
  context.remove();
  context.add(NEEDS_START);
}

async function atStart(hook: Hook): Promise<Delivery> {
  const { event, context } = hook;
  if (event.kind === "start" && !claimStart(event)) return {};
  if (event.source === "compact" || event.source === "clear") startAfresh(hook);
  context.add(NEEDS_START);
  const { place } = await hook.connect();
  const session = event.kind === "start" && sessionOf(event);
  if (session) announceSession(place.workspace?.root ?? place.folder, session, event.source);
  if (session) removeOldSessions();
  return openingMemories(hook);
}

async function openingMemories(hook: Hook): Promise<Delivery> {
  const { facts: all, preferences, omitted, notes, status } = await recallAt("start", hook);
  const header = { repository: null, commit: null, available: all.length + omitted, maxChars: START_FACT_CHARACTERS };
  const fitted = composeRecallText(header, { facts: all, preferences: [] });
  hook.context.remove(NEEDS_START);
  return { facts: fitted.facts, preferences, omitted: fitted.omitted, notes, remark: remarkOn(status) };
}

async function atPrompt(hook: Hook): Promise<Delivery> {
  const { prompt } = hook.event;
  // Some agents pass the stop hook's own message as a prompt.
  if (!prompt || prompt.includes(CONTRADICTED)) return {};
  const [{ facts }, opening] = await Promise.all([
    asTask(prompt).then((query) => recallAt("prompt", hook, { query })),
    hook.context.has(NEEDS_START) ? openingMemories(hook) : undefined,
  ]);
  const others = opening?.facts?.filter(({ id }) => !facts.some((fact) => fact.id === id)) ?? [];
  return { ...opening, facts: [...facts, ...others] };
}

async function afterTool(hook: Hook, tool: ToolCall): Promise<Delivery> {
  const { context, session, event } = hook;
  const { kind, files, command, failed } = tool;
  const folder = event.cwd ?? process.cwd();
  const named =
    kind === "shell"
      ? pathsNamedBy(command, folder)
      : { files: files.map((file) => resolve(folder, file)), others: [] };
  const isFailure = kind === "shell" && failed;
  if (isFailure) noteFailure(context, command);
  // After an edit, it is the code that makes a command pass.
  if (kind === "edit") forgetFailure(context);
  const [facts, contradictions] = await Promise.all([
    isFailure ? aboutFailure(hook, tool) : aboutFiles(hook, named.files),
    filesWritten(hook, kind, [...named.files, ...named.others]).then((written) => brokenBy(hook, written)),
  ]);
  const hasLearned = kind === "shell" && !failed && replacesFailed(context, command) && session.add("hinted");
  return { facts, contradictions, remark: hasLearned ? STORE_HINT : undefined };
}

/** A command that names no path is passed over, which saves it a `git status`. */
async function filesWritten(hook: Hook, kind: ToolCall["kind"], named: string[]): Promise<string[]> {
  if (kind !== "shell" || named.length === 0) return kind === "edit" ? named : [];
  const { place } = await hook.connect();
  const root = place.workspace?.root;
  const changed = place.workspace && (await changedIn(place.workspace));
  // Git's root has its symbolic links resolved.
  const inTree = named.flatMap((path) => pathInTree(place, path) ?? []);
  return root && changed
    ? writtenByCommand(
        root,
        changed,
        inTree.map((path) => resolve(root, path)),
      )
    : [];
}

async function aboutFiles(hook: Hook, files: string[]) {
  const markerOf = (file: string) => `opened-${digest(file)}`;
  const unseen = files.filter((file) => !hook.context.has(markerOf(file)));
  if (unseen.length === 0) return [];
  const { place } = await hook.connect();
  const paths = unseen
    .flatMap((file) => pathInTree(place, file) ?? [])
    .map((path) => `${place.workspace?.root}/${path}`);
  const facts = paths.length > 0 && sourcesOf(place).length > 0 ? (await recallAt("file", hook, { paths })).facts : [];
  for (const file of unseen) hook.context.add(markerOf(file));
  return facts;
}

/** The output may quote a sensitive file, so neither it nor the command is sent if it names one. */
async function aboutFailure(hook: Hook, { command, output }: ToolCall) {
  const { api, place } = await hook.connect();
  if (sourcesOf(place).length === 0) return [];
  const [{ sensitivePaths, status }, { isSensitiveFile }] = await Promise.all([
    readFirstKnown(sourcesOf(place), (repository) => askSensitivePaths(api, repository)),
    import("../../domain/guard/sensitive-files.ts"),
  ]);
  const namesSensitiveFile = (text: string) =>
    [...new Set(wordsOf(text))]
      .flatMap((word) => (/[./]/.test(word) ? [pathInTree(place, word) ?? [], spellingsOf(word)].flat() : word))
      .some((path) => isSensitiveFile(path, sensitivePaths, "file"));
  if (!status.facts.allowed || namesSensitiveFile(command)) return [];
  // The end says what went wrong. More of it is masked than is sent, since half of a secret would not be recognized.
  const end = output.slice(-20 * ERROR_CHARACTERS);
  const error = namesSensitiveFile(end) ? "" : (await masked(end)).slice(-ERROR_CHARACTERS);
  const query = `${(await asTask(command)).slice(0, ERROR_CHARACTERS)}\n${error}`.toWellFormed();
  return (await recallAt("failure", hook, { query })).facts;
}

async function contradictionsIn(hook: Hook, files: string[]) {
  const { api, place } = await hook.connect();
  const paths = files.flatMap((file) => pathInTree(place, file) ?? []);
  if (paths.length === 0 || !place.workspace || sourcesOf(place).length === 0) return [];
  const isAmong = (changed: string) => paths.includes(changed);
  return (await import("../contradictions.ts")).findContradictions(api, place.workspace, isAmong);
}

async function brokenBy(hook: Hook, files: string[]) {
  if (files.length === 0) return [];
  const found = await contradictionsIn(hook, files);
  for (const { id, isUncommitted } of found) if (isUncommitted) hook.session.add(`broken-${id}`, files.join("\0"));
  return firstUntold(found, (id) => hook.context.add(`told-${id}`));
}

async function atStop(hook: Hook): Promise<Delivery> {
  const { session, event } = hook;
  const broken = session.list("broken-").filter((id) => !session.has(`stopped-${id}`));
  if (event.isSecondStop || broken.length === 0) return {};
  const files = broken.flatMap((id) => session.read(`broken-${id}`)?.split("\0") ?? []);
  const open = (await contradictionsIn(hook, files)).filter(({ id }) => broken.includes(id));
  for (const id of broken) if (!open.some((fact) => fact.id === id)) session.remove(`broken-${id}`);
  return { contradictions: firstUntold(open, (id) => session.add(`stopped-${id}`)) };
}

/** Claims no more than fit, so that the others are told at a later event. */
function firstUntold<Found extends { id: string }>(found: Found[], claim: (id: string) => boolean): Found[] {
  const claimed: Found[] = [];
  for (const each of found) if (claimed.length < MAX_CONTRADICTIONS && claim(each.id)) claimed.push(each);
  return claimed;
}

import { isIbidError } from "../base/errors.ts";
import type { Candidates, Recollection } from "../domain/recall.ts";
import { deliveredBy } from "../domain/usage.ts";
import type { Api } from "./api.ts";
import { type ChangedFiles, changedIn } from "./changed-files.ts";
import { cacheGlobs, matcherOf, readCachedGlobs } from "./edits/glob-cache.ts";
import { nearbyRequest } from "./edits/nearby.ts";
import { rerankByEdits } from "./edits/rerank.ts";
import { type Place, readFirstKnown, sourcesOf } from "./place.ts";
import { isTargeted, mainRequest, type RecallArguments, relativeToRoot, treeToVerify } from "./recall-plan.ts";
import type { Receipt } from "./report-deliveries.ts";
import { askSensitivePaths, spellingsOf } from "./sensitive-paths.ts";
import type { Workspace } from "./workspace.ts";

type Recalled = Recollection & { receipt: Receipt };

/** Recalls, and verifies against the working tree if it is a clone of the repository. The caller reports the receipt. */
export async function recall(api: Api, place: Place, asked: RecallArguments): Promise<Recalled> {
  const request = { ...asked, query: asked.query && (await masked(asked.query)) };
  const sources = sourcesOf(place, request.repository);
  if (sources.length === 0)
    return preferencesAlone(api, place, request, "No git remote of this folder names a repository.");
  try {
    return await readFirstKnown(sources, async (repository) =>
      withReceipt(await recallFrom(api, place, request, repository), request, repository),
    );
  } catch (error) {
    if (request.repository || !isIbidError(error, "not_found")) throw error;
    const why = `Ibid does not know ${sources.join(" or ")}: its GitHub App is not installed there, or you cannot see it.`;
    return preferencesAlone(api, place, request, why);
  }
}

/** Masks secrets, which people paste into tasks. The rules are imported lazily. */
export async function masked(task: string): Promise<string> {
  return (await import("../domain/guard/mask-widely.ts")).maskWidely(task);
}

/** Recalls only preferences, which apply in any folder. */
async function preferencesAlone(api: Api, place: Place, request: RecallArguments, detail: string) {
  // Paths only select facts, and without a repository the sensitive globs are unknown.
  const { route, body } = mainRequest(place, { ...request, paths: undefined });
  const answer = await api.call<Recollection>("POST", route, body);
  const status = { ...answer.status, facts: { allowed: false, blockedBy: null, detail } };
  return withReceipt({ ...answer, status }, request);
}

function withReceipt(answer: Recollection, request: RecallArguments, repository?: string): Recalled {
  return { ...answer, receipt: { ...deliveredBy(request, answer), repository } };
}

/** The caller's paths without the sensitive ones. */
async function sendablePaths(api: Api, place: Place, { paths }: RecallArguments, repository: string) {
  if (!paths?.length) return paths;
  const { sensitivePaths, status } = await askSensitivePaths(api, repository);
  if (!status.facts.allowed) return [];
  const isSensitive = await matcherOf(sensitivePaths, "folder");
  return paths.filter((path) => !spellingsOf(relativeToRoot(place, path)).some(isSensitive));
}

async function recallFrom(api: Api, place: Place, asked: RecallArguments, repository: string): Promise<Recollection> {
  const workspace = treeToVerify(place, asked, repository);
  const sendable = sendablePaths(api, place, asked, repository);
  // Git and the import overlap the request for the sensitive paths.
  const listing = workspace && changedIn(workspace);
  const engine = workspace && loadEngine();
  const request = { ...asked, paths: await sendable };
  const { route, body } = mainRequest(place, request, repository);
  if (!workspace || !listing || !engine) return api.call("POST", route, body);

  const { limit = 20, maxChars = 8000 } = request;
  const general = api.call<Candidates>("POST", route, body);
  // The edits only affect ranking, so a failure here is ignored.
  const nearby = listing
    .then((changed) => askNearby(api, workspace, changed, { ...request, repository }, general))
    .catch(() => null);
  const answer = Promise.all([general, nearby]).then(([all, near]) =>
    near ? rerankByEdits(all, near, request.query, limit) : all,
  );
  const verified = Promise.all([listing, engine]).then(([changed, { verifyInTree }]) =>
    verifyInTree(workspace, changed, answer, { limit, maxChars, targeted: isTargeted(request), diffs: request.diffs }),
  );
  // Awaits `answer` too, since it may reject before git has listed the changes.
  return (await Promise.all([verified, answer]))[0];
}

/** Imports the engine while git and the server work. The import blocks, so first yield twice to let the request go out. */
async function loadEngine() {
  for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => setImmediate(resolve));
  return import("./verify-in-tree.ts");
}

/** Reads the edits during the first request, but sends nothing until its response has listed the sensitive globs. */
async function askNearby(
  api: Api,
  workspace: Workspace,
  changed: ChangedFiles | null,
  request: RecallArguments & { repository: string },
  general: Promise<Candidates>,
): Promise<Candidates | null> {
  const { repository } = request;
  const prepare = (globs: string[]) => nearbyRequest(workspace, changed, request, { repository, globs });
  const kept = readCachedGlobs(repository);
  const [prepared, { status, sensitivePaths }] = await Promise.all([prepare(kept), general]);
  if (!status.facts.allowed) return null;
  const isCurrent = kept.join("\0") === sensitivePaths.join("\0");
  if (!isCurrent) cacheGlobs(repository, sensitivePaths);
  const second = isCurrent ? prepared : await prepare(sensitivePaths);
  return second && api.call<Candidates>("POST", second.route, second.body);
}

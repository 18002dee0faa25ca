import { isIbidError } from "../base/errors.ts";
import type { Candidate, Candidates, Recollection } from "../domain/recall.ts";
import type { Api } from "./api.ts";
import { changedFiles } from "./changed-files.ts";
import { type Place, readFirstKnown, sourcesOf } from "./place.ts";
import { isTargeted, mainRequest, nearbyRequest, type RecallArguments, treeToVerify } from "./recall-plan.ts";

/** Recalls for the code that is on disk, where there is a tree that holds the repository. */
export async function recall(api: Api, place: Place, asked: RecallArguments): Promise<Recollection> {
  const request = { ...asked, query: asked.query && (await masked(asked.query)) };
  const sources = sourcesOf(place, request.repository);
  if (sources.length === 0)
    return preferencesAlone(api, place, request, "No git remote of this folder names a repository.");
  try {
    return await readFirstKnown(sources, (repository) => recallFrom(api, place, request, repository));
  } catch (error) {
    if (request.repository || !isIbidError(error, "not_found")) throw error;
    const why = `Ibid does not know ${sources.join(" or ")}: its GitHub App is not installed there, or you cannot see it.`;
    return preferencesAlone(api, place, request, why);
  }
}

/** People paste keys into tasks. The rules load only when there is one. */
export async function masked(task: string): Promise<string> {
  const { maskSecrets } = await import("../domain/guard/secrets.ts");
  return maskSecrets([task]).join("\n");
}

/** A person's preferences hold in any folder. */
async function preferencesAlone(api: Api, place: Place, request: RecallArguments, detail: string) {
  const { route, body } = mainRequest(place, request);
  const answer = await api.call<Recollection>("POST", route, body);
  return { ...answer, status: { ...answer.status, facts: { allowed: false, blockedBy: null, detail } } };
}

async function recallFrom(api: Api, place: Place, request: RecallArguments, repository: string): Promise<Recollection> {
  const { route, body } = mainRequest(place, request, repository);
  const workspace = treeToVerify(place, request, repository);
  if (!workspace) return api.call("POST", route, body);

  const listing = changedFiles(workspace.root);
  const { limit = 20, maxChars = 8000 } = request;
  const answer = Promise.all([
    api.call<Candidates>("POST", route, body),
    listing.then((files) => {
      const second = nearbyRequest(request, repository, files);
      // It only reorders, so a recall can do without it.
      return second && api.call<Candidates>("POST", second.route, second.body).catch(() => null);
    }),
  ]).then(([general, nearby]) => (nearby ? withNearbyFirst(general, nearby, Math.ceil(limit / 2)) : general));
  const verified = Promise.all([listing, loadEngine()]).then(([changed, { verifyInTree }]) =>
    verifyInTree(workspace, changed, answer, { limit, maxChars, targeted: isTargeted(request) }),
  );
  // A refusal may come before git has listed the changes.
  return (await Promise.all([verified, answer]))[0];
}

/** It loads while git and the server work. Loading blocks, so the request first gets two turns to connect and leave. */
async function loadEngine() {
  for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => setImmediate(resolve));
  return import("./verify-in-tree.ts");
}

/** Facts near the changed files get the first places, but only some, so that the generally useful ones keep theirs. */
function withNearbyFirst(general: Candidates, nearby: Candidates, places: number): Candidates {
  const ranked = ({ facts }: Candidates) => facts.filter(({ score }) => score !== null);
  const order = [...new Set([...ranked(nearby).slice(0, places), ...ranked(general)].map(({ id }) => id))];
  const scores = new Map(order.map((id, index) => [id, order.length - index]));
  const byId = new Map([...nearby.facts, ...general.facts].map((fact) => [fact.id, fact]));
  const facts = [...byId.values()]
    .map((fact): Candidate => ({ ...fact, score: scores.get(fact.id) ?? null }))
    .sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const gained = order.length - ranked(general).length;
  return { ...general, facts, omitted: Math.max(0, general.omitted - gained) };
}

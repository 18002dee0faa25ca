import { IbidError, isIbidError } from "../base/errors.ts";
import { splitLines } from "../citations/reader.ts";
import { guardMemory, guardPath } from "../domain/guard/guard.ts";
import { maskSecrets } from "../domain/guard/secrets.ts";
import type { CitationView, StoreAnswer } from "../domain/memory.ts";
import type { CitationObject, StoreRequest } from "../domain/requests.ts";
import type { Api } from "./api.ts";
import { changedFiles } from "./changed-files.ts";
import { type Cited, citeFromTree } from "./cite.ts";
import { noRepository, type Place, pathInTree, repositoryRoute } from "./place.ts";
import { requireSensitivePaths, spellingsOf } from "./sensitive-paths.ts";
import { WorkingTree } from "./working-tree.ts";
import { isTreeOf, lastPushedCommit } from "./workspace.ts";

export interface LocalStoreAnswer extends StoreAnswer {
  /** The pushed commit at which the server resolved the citations. */
  ref?: string;
  /** Set when the fact is verified only in this working tree so far. */
  note?: string;
}

const UNPUSHED_NOTE =
  "It cites code that is not pushed yet. It is recalled in this working tree now, and elsewhere once that code arrives there. Store it again only if you change the cited lines before you push them.";

export function storePreference(api: Api, place: Place, named: string | undefined, request: StoreRequest) {
  guardMemory(request);
  const repository = named ?? place.workspace?.repository ?? undefined;
  return api.call<StoreAnswer>("POST", "/user/preferences", { ...mapCitedCode(request, withoutCode), repository });
}

/** Stores in the repository that the branch pushes to. An upstream has more readers, so it must be named explicitly. */
export async function storeFact(
  api: Api,
  place: Place,
  named: string | undefined,
  request: StoreRequest,
): Promise<LocalStoreAnswer> {
  const repository = named ?? place.workspace?.repository;
  if (!repository) throw noRepository(place.workspace?.upstream);
  // Run the guard locally, so that a secret never leaves the machine.
  guardMemory(request);
  try {
    return await storeIn(api, place, repository, request);
  } catch (error) {
    const upstream = place.workspace?.upstream;
    if (named || !upstream || !isIbidError(error, "not_found")) throw error;
    const advice = `This branch pushes to ${repository}. To store for everyone who reads ${upstream}, name that repository.`;
    throw new IbidError("not_found", `${error.message} ${advice}`);
  }
}

async function storeIn(api: Api, place: Place, repository: string, request: StoreRequest): Promise<LocalStoreAnswer> {
  const send = (body: object) => api.call<StoreAnswer>("POST", `${repositoryRoute(repository)}/facts`, body);
  let globs: Promise<string[]> | undefined;
  const sensitivePaths = () => (globs ??= requireSensitivePaths(api, repository));
  for (const { path } of [request.citations ?? []].flat().filter(holdsCode)) {
    for (const spelling of [pathInTree(place, path) ?? [], spellingsOf(path)].flat())
      guardPath(spelling, await sensitivePaths());
  }
  const { workspace } = place;
  if (!workspace || request.ref !== undefined || !isTreeOf(workspace, repository)) {
    return send(mapCitedCode(request, withCodeMasked));
  }
  const [changed, lastPushed] = await Promise.all([
    changedFiles(workspace.root),
    lastPushedCommit(workspace, repository),
  ]);
  const tree = new WorkingTree(workspace, changed);
  const storeAt = async (pushed: string | null) => {
    const cited = await citeFromTree({ place, tree, fact: request.fact, pushed, sensitivePaths }, request.citations);
    const ref = pushed ?? undefined;
    const answer = await send({ ...request, citations: cited.map(({ sent }) => sent), ref });
    return { ...withLocalVerdict(answer, cited), ref };
  };
  try {
    return await storeAt(lastPushed);
  } catch (error) {
    // The branch has been deleted or rewritten since the last fetch.
    if (!lastPushed || !isIbidError(error, "ref_not_found")) throw error;
    return await storeAt(null);
  } finally {
    tree.close();
  }
}

type FileCitation = Extract<CitationObject, { type: "file" }>;

function holdsCode(citation: string | { type: string }): citation is FileCitation {
  return typeof citation === "object" && ("snippet" in citation || "context" in citation);
}

function mapCitedCode(request: StoreRequest, change: (citation: FileCitation) => FileCitation): StoreRequest {
  if (!Array.isArray(request.citations)) return request;
  return { ...request, citations: request.citations.map((cited) => (holdsCode(cited) ? change(cited) : cited)) };
}

/** A preference stores only the cited location, so the code is not sent. */
function withoutCode({ snippet: _snippet, context: _context, ...location }: FileCitation): FileCitation {
  return location;
}

function withCodeMasked({ snippet, context, ...location }: FileCitation): FileCitation {
  const around = context && { before: maskSecrets(context.before), after: maskSecrets(context.after) };
  return { ...location, snippet: snippet && maskSecrets(splitLines(snippet)).join("\n"), context: around };
}

/** Restates the server's verdict for the working tree. An agent that saw `pending` for code in front of it would retry. */
function withLocalVerdict(answer: StoreAnswer, cited: Cited[]): LocalStoreAnswer {
  let isUnpushed = false;
  const citations = answer.memory.citations.map((view): CitationView => {
    if (view.type === "text") return view;
    const isItsSource = ({ sent }: Cited) =>
      typeof sent === "object" && sent.type === "file" && sent.path === view.path && sent.lineStart === view.lineStart;
    const here = cited.find(isItsSource)?.here;
    if (!here) return view;
    isUnpushed ||= !view.landed;
    return { ...view, lineStart: here.range?.start, lineEnd: here.range?.end, status: "intact", landed: true };
  });
  const holdsHere = isUnpushed && answer.memory.verification === "pending";
  if (!holdsHere) return { ...answer, memory: { ...answer.memory, citations } };
  return {
    ...answer,
    memory: { ...answer.memory, citations, verification: "verified", verificationReason: undefined },
    note: UNPUSHED_NOTE,
  };
}

import { IbidError, isIbidError } from "../base/errors.ts";
import { doubtedBy, placesFound } from "../citations/answers.ts";
import { packetOf } from "../citations/packet.ts";
import type { WrittenCitation } from "../citations/parse.ts";
import { stateOfDoubts, verifyFact } from "../citations/verify.ts";
import { guardMemory } from "../domain/guard/guard.ts";
import type { MemoryView, Recheck } from "../domain/memory.ts";
import { awaitsRecheck } from "../domain/memory.ts";
import { packetText } from "../domain/packet.ts";
import type { RecheckRequest } from "../domain/requests.ts";
import type { Api } from "./api.ts";
import { citeFromTree } from "./cite.ts";
import { type Place, readFirstKnown, repositoryRoute, sourcesOf } from "./place.ts";
import { requireSensitivePaths } from "./sensitive-paths.ts";
import { verifiedInTree, withTree } from "./verify-all.ts";
import { ON_DISK, type WorkingTree } from "./working-tree.ts";
import { isTreeOf, lastPushedCommit, type Workspace } from "./workspace.ts";

interface Asked {
  repository?: string;
  ref?: string;
}

/** The working tree that a re-check is about; null if it is about a pushed commit. */
function treeOf({ workspace }: Place, { repository, ref }: Asked): Workspace | null {
  if (!(workspace?.repository || workspace?.upstream) || ref !== undefined) return null;
  return !repository || isTreeOf(workspace, repository) ? workspace : null;
}

export function listRechecks(api: Api, place: Place, asked: Asked, limit: number) {
  const workspace = treeOf(place, asked);
  return readFirstKnown(sourcesOf(place, asked.repository), async (repository) => {
    if (!workspace) {
      const query = new URLSearchParams({ limit: `${limit}`, ...(asked.ref && { ref: asked.ref }) });
      return api.call<{ items: Recheck[]; commit: string | null }>(
        "GET",
        `${repositoryRoute(repository)}/rechecks?${query}`,
      );
    }
    const globs = await requireSensitivePaths(api, repository);
    const items: Recheck[] = [];
    await withTree(workspace, async (reader) => {
      for await (const { view, fact, examination } of verifiedInTree(api, reader, repository)) {
        if (!awaitsRecheck(view)) continue;
        const packet = await packetOf({ reader, commit: ON_DISK }, fact, examination, globs);
        if (items.push({ memory: view, packet: packetText(packet) }) === limit) return;
      }
    });
    return { items, commit: workspace.head };
  });
}

export async function answerRecheck(
  api: Api,
  place: Place,
  id: string,
  request: RecheckRequest,
  named?: string,
): Promise<MemoryView> {
  // Run the guard locally, so that a secret never leaves the machine.
  guardMemory(request);
  const send = (body: object) => api.call<MemoryView>("POST", `/memories/${encodeURIComponent(id)}/recheck`, body);
  const workspace = treeOf(place, { repository: named, ref: request.ref });
  if (
    [request.citations ?? []]
      .flat()
      .some((cited) => typeof cited === "object" && ("snippet" in cited || "context" in cited))
  ) {
    throw new IbidError("invalid_request", "Cite code by its place, as in src/money.ts:3-9, and not by a snippet.");
  }
  if (!workspace) return send(request);

  return readFirstKnown(sourcesOf(place, named), (repository) =>
    withTree(workspace, async (tree) => {
      const { fact, examination } = await findInTree(api, tree, repository, id);
      const doubted = doubtedBy(examination, request);
      const written = request.citations ?? (request.fact && (await placesFound(tree, examination)).map(asCitation));
      const answerAt = async (pushed: string | null) => {
        const citing = {
          place,
          tree,
          fact: request.fact ?? fact.text,
          pushed,
          sensitivePaths: () => requireSensitivePaths(api, repository),
        };
        const citations = written ? (await citeFromTree(citing, written)).map(({ sent }) => sent) : undefined;
        // Where the pushed code is in the same state, the server can see for itself.
        const isPushed =
          pushed && `${stateOfDoubts((await verifyFact(tree, fact, pushed)).doubts)}` === `${doubted.state}`;
        return send({ ...request, citations, ref: pushed ?? undefined, workingTree: isPushed ? undefined : doubted });
      };
      // The branch may have been deleted or rewritten since the last fetch.
      const answered = await answerAt(await lastPushedCommit(workspace, repository)).catch((error) =>
        isIbidError(error, "ref_not_found") ? answerAt(null) : Promise.reject(error),
      );
      return findInTree(api, tree, repository, id).then(
        ({ view }) => view,
        () => answered,
      );
    }),
  );
}

const asCitation = ({ path, range }: WrittenCitation) => ({
  type: "file" as const,
  path,
  lineStart: range?.start,
  lineEnd: range?.end,
});

async function findInTree(api: Api, tree: WorkingTree, repository: string, id: string) {
  for await (const verified of verifiedInTree(api, tree, repository, { id })) return verified;
  throw new IbidError("not_found", `${repository} has no active fact with this id.`);
}

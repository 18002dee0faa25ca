import { SetupError } from "../base/errors.ts";
import { isWithheld, type Verdict, verdicts } from "../domain/citation.ts";
import type { MemoryView } from "../domain/memory.ts";
import type { Candidate } from "../domain/recall.ts";
import { verifyCandidate } from "../search/verify-candidates.ts";
import type { Api } from "./api.ts";
import { changedFiles } from "./changed-files.ts";
import { pagesOf } from "./paginate.ts";
import { repositoryRoute } from "./place.ts";
import { askSensitivePaths } from "./sensitive-paths.ts";
import { ON_DISK, WorkingTree } from "./working-tree.ts";
import type { Workspace } from "./workspace.ts";

export type TreeReport = Awaited<ReturnType<typeof verifyAll>>;

/** The working tree as the citation engine reads it, for the time of some work. */
export async function withTree<T>(workspace: Workspace, work: (tree: WorkingTree) => Promise<T>): Promise<T> {
  const changed = await changedFiles(workspace.root);
  if (!changed) throw new SetupError("The working tree cannot be read. See what `git status` says.");
  const tree = new WorkingTree(workspace, changed);
  return work(tree).finally(() => tree.close());
}

/** Verifies the repository's active facts against the working tree, the most useful first. */
export async function* verifiedInTree(api: Api, reader: WorkingTree, repository: string, only: { id?: string } = {}) {
  const { sensitivePaths } = await askSensitivePaths(api, repository);
  for await (const page of pagesOf<Candidate>(api, `${repositoryRoute(repository)}/facts`, {
    anchors: "true",
    ...only,
  })) {
    reader.learnLandings(page);
    yield* page.map(async (candidate) => ({
      candidate,
      ...(await verifyCandidate({ reader, commit: ON_DISK }, candidate, sensitivePaths)),
    }));
  }
}

/** Leaves out the facts whose replacement holds here. */
export async function verifyAll(api: Api, workspace: Workspace, repository: string) {
  const all: (MemoryView & { onDefaultBranch: Verdict })[] = [];
  await withTree(workspace, async (tree) => {
    for await (const { view, candidate } of verifiedInTree(api, tree, repository))
      all.push({ ...view, onDefaultBranch: candidate.verification });
  });
  const replaced = new Set(all.flatMap((fact) => (isWithheld(fact.verification, true) ? [] : fact.replaces)));
  const facts = all.filter(({ id }) => !replaced.has(id));
  const countOf = (verdict: Verdict) => [verdict, facts.filter(({ verification }) => verification === verdict).length];
  const counts: Record<Verdict, number> = Object.fromEntries(verdicts.map(countOf));
  return { repository, commit: workspace.head, counts, facts };
}

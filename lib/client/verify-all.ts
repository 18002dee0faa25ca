import { SetupError } from "../base/errors.ts";
import { isWithheld, type Verdict, verdicts } from "../domain/citation.ts";
import type { MemoryView } from "../domain/memory.ts";
import type { Candidate } from "../domain/recall.ts";
import { verifyCandidate } from "../search/verify-candidates.ts";
import type { Api } from "./api.ts";
import { changedFiles } from "./changed-files.ts";
import { pagesOf } from "./paginate.ts";
import { repositoryRoute } from "./place.ts";
import { ON_DISK, WorkingTree } from "./working-tree.ts";
import type { Workspace } from "./workspace.ts";

export type TreeReport = Awaited<ReturnType<typeof verifyAll>>;

/** Verifies every active fact against the working tree, leaving out those whose replacement holds here. */
export async function verifyAll(api: Api, workspace: Workspace, repository: string) {
  const changed = await changedFiles(workspace.root);
  if (!changed) throw new SetupError("The working tree cannot be read. See what `git status` says.");
  const reader = new WorkingTree(workspace, changed);
  const code = { reader, commit: ON_DISK, label: workspace.head };
  const all: (MemoryView & { onDefaultBranch: Verdict })[] = [];
  try {
    for await (const page of pagesOf<Candidate>(api, `${repositoryRoute(repository)}/facts`, { anchors: "true" })) {
      reader.learnLandings(page);
      const verify = async (fact: Candidate) => ({
        ...(await verifyCandidate(code, fact)),
        onDefaultBranch: fact.verification,
      });
      all.push(...(await Promise.all(page.map(verify))));
    }
  } finally {
    reader.close();
  }
  const replaced = new Set(all.flatMap((fact) => (isWithheld(fact.verification, true) ? [] : fact.replaces)));
  const facts = all.filter(({ id }) => !replaced.has(id));
  const countOf = (verdict: Verdict) => [verdict, facts.filter(({ verification }) => verification === verdict).length];
  const counts: Record<Verdict, number> = Object.fromEntries(verdicts.map(countOf));
  return { repository, commit: workspace.head, counts, facts };
}

import type { Candidates, Recollection } from "../domain/recall.ts";
import { recallFromCandidates } from "../search/verify-candidates.ts";
import type { ChangedFiles } from "./changed-files.ts";
import { ON_DISK, WorkingTree } from "./working-tree.ts";
import type { Workspace } from "./workspace.ts";

export async function verifyInTree(
  workspace: Workspace,
  changed: ChangedFiles | null,
  coming: Promise<Candidates>,
  request: Parameters<typeof recallFromCandidates>[2],
): Promise<Recollection> {
  const reader = new WorkingTree(workspace, changed);
  try {
    // Start git while the request is in flight.
    const [answer] = await Promise.all([coming, reader.open()]);
    reader.learnLandings(answer.facts);
    return await recallFromCandidates({ reader, commit: ON_DISK, label: workspace.head }, answer, request);
  } finally {
    reader.close();
  }
}

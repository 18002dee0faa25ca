import { isWithheld } from "../domain/citation.ts";
import { awaitsRecheck } from "../domain/memory.ts";
import { packetText } from "../domain/packet.ts";
import type { Candidate } from "../domain/recall.ts";
import type { Contradiction } from "../domain/recall-text.ts";
import type { Api } from "./api.ts";
import { type ChangedFiles, changedIn } from "./changed-files.ts";
import { matcherOf } from "./edits/glob-cache.ts";
import { isSendable, withoutIgnored } from "./edits/sendable.ts";
import { localGit } from "./local-git.ts";
import { readFirstKnown, sourcesOf } from "./place.ts";
import { askSensitivePaths } from "./sensitive-paths.ts";
import type { Workspace } from "./workspace.ts";

/** They have to fit on a command line. */
const MAX_PATHS = 300;

export interface FoundContradiction extends Contradiction {
  /** It still holds at HEAD, so the uncommitted edits broke it. */
  isUncommitted: boolean;
}

/**
 * The unanswered facts that hold at the merge base and are stale in the working tree, the most useful first.
 * `choose` picks the files to ask about, from the uncommitted ones and those that the branch has changed.
 */
export async function findContradictions(
  api: Api,
  workspace: Workspace,
  choose: (path: string) => boolean = () => true,
): Promise<FoundContradiction[]> {
  const listing = changedIn(workspace);
  return readFirstKnown(sourcesOf({ folder: workspace.root, workspace }), async (repository) => {
    const [changed, { sensitivePaths, status, commit }] = await Promise.all([
      listing,
      askSensitivePaths(api, repository),
    ]);
    if (!changed || !workspace.head || !status.facts.allowed) return [];
    const base = await mergeBase(workspace, commit);
    const isSensitive = await matcherOf(sensitivePaths, "file");
    const files = [...new Set([...changed.keys(), ...(await committedSince(workspace, base))])]
      .filter((path) => choose(path) && isSendable(path) && !isSensitive(path))
      .slice(0, MAX_PATHS)
      .map((path) => ({ path }));
    const paths = (await withoutIgnored(workspace.root, files)).map(({ path }) => path);
    if (paths.length === 0) return [];
    const { facts } = await api.call<{ facts: Candidate[] }>("POST", "/recall/affected", { repository, paths });
    return facts.length > 0 ? contradictedAmong(facts, { workspace, changed, base, sensitivePaths }) : [];
  });
}

/** The server's head of the default branch may not have been fetched yet. */
async function mergeBase({ root, head }: Workspace, defaultHead: string | null): Promise<string> {
  if (defaultHead === head) return head as string;
  for (const other of [defaultHead ?? [], "refs/remotes/origin/HEAD"].flat()) {
    const base = await localGit(root, ["merge-base", "--end-of-options", "HEAD", other]);
    if (base) return base.trim();
  }
  return head as string;
}

async function committedSince({ root, head }: Workspace, base: string): Promise<string[]> {
  const listing = base === head ? "" : await localGit(root, ["diff-tree", "-r", "-z", "--name-only", base, "HEAD"]);
  return listing?.split("\0").filter(Boolean) ?? [];
}

interface Change {
  workspace: Workspace;
  changed: ChangedFiles;
  base: string;
  sensitivePaths: string[];
}

async function contradictedAmong(candidates: Candidate[], { workspace, changed, base, sensitivePaths }: Change) {
  // Imported lazily, since most edits touch no fact.
  const [{ ON_DISK, WorkingTree }, { verifyCandidate }] = await Promise.all([
    import("./working-tree.ts"),
    import("../search/verify-candidates.ts"),
  ]);
  const reader = new WorkingTree(workspace, changed);
  const holdsAt = async (commit: string, candidate: Candidate) =>
    !isWithheld((await verifyCandidate({ reader, commit }, candidate)).view.verification, true);
  try {
    reader.learnLandings(candidates);
    const tree = { reader, commit: ON_DISK };
    const found = candidates.map(async (candidate): Promise<FoundContradiction[]> => {
      const { view, fact, examination } = await verifyCandidate(tree, candidate, sensitivePaths);
      const isOpen = view.verification === "stale" && awaitsRecheck(view);
      if (!isOpen || !(await holdsAt(base, candidate))) return [];
      const { packetOf } = await import("../citations/packet.ts");
      const packet = packetText(await packetOf(tree, fact, examination, sensitivePaths));
      const isUncommitted = base === workspace.head || (await holdsAt(workspace.head as string, candidate));
      return [{ id: view.id, packet, isUncommitted }];
    });
    return (await Promise.all(found)).flat();
  } finally {
    reader.close();
  }
}

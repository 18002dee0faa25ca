import { countFactsByFolder, type FactFilter, type VerdictView } from "../../db/fact-queries.ts";
import type { Verdict } from "../../domain/citation.ts";
import type { GitReader } from "../../git/git-reader.ts";
import type { Context } from "../context.ts";

export interface FolderCoverage {
  /** Empty for the files that lie directly in the folder being viewed. */
  name: string;
  countByVerdict: Partial<Record<Verdict, number>>;
}

/** The folders inside one folder, with the matching facts that cite something in each. Those with none are listed too. */
export async function folderCoverage(
  context: Context,
  reader: GitReader,
  view: VerdictView,
  commit: string | null,
  filter: FactFilter,
): Promise<FolderCoverage[]> {
  const existing = commit ? await reader.subfolders(commit, filter.folder).catch(() => []) : [];
  const counts = new Map<string, FolderCoverage["countByVerdict"]>(existing.map((name) => [name, {}]));
  for (const { name, verdict, count } of await countFactsByFolder(context.db, view, filter, existing)) {
    counts.set(name, { ...counts.get(name), [verdict]: count });
  }
  return [...counts].map(([name, countByVerdict]) => ({ name, countByVerdict }));
}

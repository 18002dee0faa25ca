import { SetupError } from "../base/errors.ts";
import { createApi } from "../client/api.ts";
import { findPlace, readFirstKnown, sourcesOf } from "../client/place.ts";
import { readConnection } from "../client/settings.ts";
import { requireMemoryOn } from "../client/switch.ts";
import { type TreeReport, verifyAll } from "../client/verify-all.ts";
import { isTreeOf } from "../client/workspace.ts";
import { describeMemory } from "./describe-memory.ts";
import { type MemoryOptions, printResult } from "./output.ts";

export async function verify(options: MemoryOptions): Promise<void> {
  requireMemoryOn();
  const api = createApi(readConnection());
  const place = await findPlace(process.cwd());
  const { workspace } = place;
  if (!workspace) throw new SetupError("This folder is in no git working tree. Run `ibid verify` in a clone.");
  // If no remote names a repository, trust --repo.
  if (options.repo && workspace.repository && !isTreeOf(workspace, options.repo)) {
    throw new SetupError(`This is a clone of ${workspace.repository}. Run \`ibid verify\` in one of ${options.repo}.`);
  }
  const report = await readFirstKnown(sourcesOf(place, options.repo), (name) => verifyAll(api, workspace, name));
  printResult(options, report, describeReport(report));
  if (report.counts.stale > 0) process.exitCode = 1;
}

function describeReport({ repository, counts, facts }: TreeReport): string[] {
  const doubtful = ["stale", "edited", "unknown"].flatMap((verdict) =>
    facts
      .filter(({ verification }) => verification === verdict)
      .map((fact) => describeMemory(fact, fact.onDefaultBranch === verdict ? "also on the default branch" : undefined)),
  );
  const totals = Object.entries(counts).flatMap(([verdict, count]) => (count > 0 ? `${count} ${verdict}` : []));
  return [...doubtful, `${repository} in this working tree: ${totals.join(", ") || "no facts"}.`];
}

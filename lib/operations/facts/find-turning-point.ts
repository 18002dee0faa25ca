import { diffCitation } from "../../citations/excerpt-diff.ts";
import { type Examination, verifyFact } from "../../citations/verify.ts";
import type { CitedFact } from "../../domain/citation.ts";
import type { CitationDiff } from "../../domain/packet.ts";
import type { CommitSummary } from "../../git/decode.ts";
import type { GitReader } from "../../git/git-reader.ts";

/** The commit that gave a fact its current verdict, with its diff of the cited code. */
export interface TurningPoint extends CommitSummary {
  commit: string;
  diffs: CitationDiff[];
}

const MAX_COMMITS = 20_000;
const MAX_TOUCHING_COMMITS = 20;

/** Searches first parents only, to find the commit that brought the change to this branch. */
export async function findTurningPoint(
  reader: GitReader,
  fact: CitedFact,
  head: string,
  now: Examination,
): Promise<TurningPoint | null> {
  const history = await reader.firstParents(head, [], MAX_COMMITS);
  const examineAt = (age: number) => verifyFact(reader, fact, history[age] as string);
  const differsAt = async (age: number) => (await examineAt(age)).verdict !== now.verdict;

  // After a revert the verdict has changed several times. Testing the commits that touch the cited files finds the
  // latest change.
  const paths = now.findings.flatMap((finding, index) =>
    finding ? [finding.anchor.path, ...finding.paths, now.placements[index]?.path ?? ""] : [],
  );
  const edits = await reader.firstParents(head, [...new Set(paths)], MAX_TOUCHING_COMMITS);
  const ages = [...edits.map((commit) => history.indexOf(commit) + 1), history.length - 1].filter(
    (age) => age > 0 && age < history.length,
  );
  let same = 0;
  let different = -1;
  for (const age of ages) {
    if (await differsAt(age)) {
      different = age;
      break;
    }
    same = age;
  }
  if (different < 0) return null;
  while (different - same > 1) {
    const middle = (same + different) >> 1;
    if (await differsAt(middle)) different = middle;
    else same = middle;
  }

  const commit = history[same] as string;
  const before = await examineAt(different);
  const after = await examineAt(same);
  if (before.verdict === "unknown") return null;
  const diffs = await Promise.all(
    after.findings.map((later, index) => {
      const earlier = before.findings[index];
      return earlier && later?.landed ? diffCitation(reader, earlier, later, commit) : null;
    }),
  );
  return { commit, ...(await reader.summary(commit)), diffs: diffs.filter((diff) => diff !== null) };
}

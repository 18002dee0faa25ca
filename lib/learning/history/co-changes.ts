/** Files that nearly always change together. */
export interface CoChange {
  /** Sorted, two to five. */
  paths: string[];
  /** The commits that changed all of them. */
  together: number;
  /** The commits that changed any of them. */
  total: number;
  /** A lower bound on `together / total`, from 0 to 1. */
  confidence: number;
}

/** A larger commit is a bulk change, and is no evidence that any two of its files belong together. */
const MAX_COMMIT_FILES = 20;
const MIN_TOGETHER = 5;
const MIN_SHARE = 0.8;
const MAX_GROUP = 5;
const MAX_GROUPS = 10;

const lockFile =
  /(?:\.lock(?:b|file)?|[.-]lock\.(?:json|ya?ml|hcl|toml)|npm-shrinkwrap\.json|go\.(?:work\.)?sum|Package\.resolved)$/;
const changelog =
  /(?:^|\/)(?:(?:change-?log|release[-_]?notes|whats-?new)[^/]*\/|\.changeset\/|news(?:fragments)?\/[^/]*\.(?:md|rst|txt)$|(?:change-?log|changes|history|news|releases?|release[-_]?notes|whats-?new)(?:[-_.][^/]*)?\.(?:mdx?|rst|txt|adoc)$|(?:changelog|changes|history|news)$)/i;
/** Tools rewrite these: snapshots with their tests, and workflows with each new version of an action. */
const byProduct =
  /(?:^|\/)_*snapshots_*\/|\.(?:snap|ambr|golden|stderr|expected)$|^\.github\/(?:workflows|actions)\/|^\.yarn\//;
const dependencyList =
  /(?:^|\/)(?:package\.json|Cargo\.toml|go\.mod|pyproject\.toml|pom\.xml|requirements[^/]*\.txt|\.yarnrc\.yml)$/;

/** `commits` are the paths that each commit changed, and `existing` the files at the head. Best first; no file is in two groups. */
export function findCoChanges(commits: string[][], existing: ReadonlySet<string>): CoChange[] {
  const counts = (path: string) =>
    existing.has(path) && !lockFile.test(path) && !changelog.test(path) && !byProduct.test(path);
  const changes = commits.map((paths) => (paths.length > MAX_COMMIT_FILES ? [] : [...new Set(paths)].filter(counts)));
  const commitsOf = new Map<string, number[]>();
  for (const [commit, paths] of changes.entries())
    for (const path of paths) (commitsOf.get(path) ?? commitsOf.set(path, []).get(path))?.push(commit);

  function measure(paths: string[]): CoChange {
    const lists = paths.map((path) => commitsOf.get(path) ?? []);
    const together = lists[0]?.filter((commit) => paths.every((path) => changes[commit]?.includes(path))).length ?? 0;
    const total = new Set(lists.flat()).size;
    return { paths: paths.toSorted(), together, total, confidence: wilsonLowerBound(together, total) };
  }

  const partnersOf = new Map<string, string[]>();
  for (const [path, own] of commitsOf) {
    if (own.length < MIN_TOGETHER) continue;
    const joint = new Map<string, number>();
    for (const commit of own) for (const other of changes[commit] ?? []) joint.set(other, (joint.get(other) ?? 0) + 1);
    const partners = [...joint]
      .filter(
        ([other, together]) =>
          other !== path && isTight({ together, total: own.length + (commitsOf.get(other)?.length ?? 0) - together }),
      )
      .sort(([a, withA], [b, withB]) => withB - withA || (a < b ? -1 : 1))
      .map(([other]) => other);
    if (partners.length > 0) partnersOf.set(path, partners);
  }

  const groups: CoChange[] = [];
  for (const [path, partners] of partnersOf) {
    // More files than a group holds, all in step, are rewritten by a release script or a generator.
    if (partners.length >= MAX_GROUP) continue;
    const paths = [path];
    for (const partner of partners) if (isTight(measure([...paths, partner]))) paths.push(partner);
    if (!paths.every((member) => dependencyList.test(member))) groups.push(measure(paths));
  }

  groups.sort(
    (a, b) =>
      b.confidence - a.confidence || b.paths.length - a.paths.length || (a.paths.join() < b.paths.join() ? -1 : 1),
  );
  const best: CoChange[] = [];
  for (const group of groups) {
    const overlaps = best.some(({ paths }) => paths.some((path) => group.paths.includes(path)));
    if (!overlaps && best.push(group) === MAX_GROUPS) break;
  }
  return best;
}

function isTight({ together, total }: Pick<CoChange, "together" | "total">): boolean {
  return together >= MIN_TOGETHER && together / total >= MIN_SHARE;
}

/** At 95%, so that 5 of 5 ranks below 28 of 30. */
function wilsonLowerBound(hits: number, trials: number): number {
  const z = 1.96;
  const margin = z * Math.sqrt((hits * (trials - hits)) / trials + (z * z) / 4);
  return (hits + (z * z) / 2 - margin) / (trials + z * z);
}

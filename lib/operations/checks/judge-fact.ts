import { isDeepStrictEqual } from "node:util";
import { inSlices } from "../../base/work.ts";
import { align } from "../../citations/align.ts";
import type { Doubt } from "../../citations/doubts.ts";
import { type Finding, statusOf } from "../../citations/finding.ts";
import { recordLandings } from "../../citations/landings.ts";
import { readPassage } from "../../citations/passage.ts";
import type { CodeReader, FileChange } from "../../citations/reader.ts";
import { type RottenLine, rottenLinesOf } from "../../citations/rotten-lines.ts";
import { lineKey, sourceOf } from "../../citations/source.ts";
import { type Found, isFound } from "../../citations/track.ts";
import { type Examination, verifyFact } from "../../citations/verify.ts";
import { pathKey } from "../../citations/watch-keys.ts";
import type { ChangedPlace } from "../../domain/check-report.ts";
import { type Citation, type CitedFact, isUnchanged, isWithheld, type Reason } from "../../domain/citation.ts";
import type { GitReader } from "../../git/git-reader.ts";
import { followFile } from "../repositories/follow-file.ts";

export interface Comparison {
  reader: GitReader;
  pullNumber: number;
  /** The merge base. */
  base: string;
  head: string;
  changes: FileChange[];
  /** The keys of the changed files and of the folders above them. */
  touched: Set<string>;
}

interface Effect {
  /** `related`: the fact concerns the changed files, and is still recalled. */
  outcome: "stale" | "edited" | "related" | "unknown";
  places: ChangedPlace[];
  reason?: Reason;
  /** Its cited lines that name something which the pull request removes. */
  rotten: RottenLine[];
  /** Cited files in which the cited code stayed, while in others it changed. */
  leftAlone: string[];
  /** It was anchored after the branch began, on code that the merge base already held. */
  landsAtBase: boolean;
}

/** One citation on both sides. A side is null where its code is gone or has not landed. */
interface Step {
  before: Found | null;
  after: Found | null;
  finding: Finding;
  changed: boolean;
}

/** Null if the check does not list this fact. */
export async function effectOnFact(
  comparison: Comparison,
  fact: CitedFact,
  matchesGlob: boolean,
): Promise<Effect | null> {
  const { reader, base, head, touched } = comparison;
  const before = await verifyFact(reader, fact, base);
  const citations = await recordLandings(reader, fact, base, before);
  const after = await verifyFact(reader, { text: fact.text, citations }, head);
  const harmless = { places: [], leftAlone: [], landsAtBase: false, rotten: [] };
  if (before.verdict === "unknown" || after.verdict === "unknown") return { outcome: "unknown", ...harmless };

  const steps = await stepsBetween(reader, before, after);
  // A review comment points at code that its own pull request is about to fix.
  const judged = steps.filter(({ finding }) => finding.citation.pullNumber !== comparison.pullNumber);
  const leftAlone = before.verdict === "stale" ? [] : filesLeftAlone(judged);
  const harmed = judged.filter((step) => !isUnchanged(statusOf(step.finding)) && step.changed);
  const isNew = ({ state }: RottenLine) => !before.doubts.some((doubt) => doubt.state === state);
  const rotten = (await rottenLinesOf(reader, after)).filter(isNew);
  const verdict = before.verdict === "stale" && rotten.length === 0 ? null : after.verdict;
  if (verdict === "stale" || verdict === "edited") {
    // A key term may have gone from a whole file that is cited beside lines which were edited long ago.
    const causes = harmed.length === 0 && verdict === "stale" ? judged.filter(({ changed }) => changed) : harmed;
    const lostNames = judged.flatMap(({ finding }) => finding.doubts.flatMap(({ name }) => (name ? name.path : [])));
    if (causes.length + lostNames.length > 0) {
      const places = await Promise.all(causes.map((step) => placeOfChange(comparison, step)));
      for (const path of new Set(lostNames)) places.push(...placeOfLostName(comparison, path));
      return {
        outcome: verdict,
        reason: after.reason,
        rotten,
        places,
        leftAlone,
        landsAtBase: !isDeepStrictEqual(citations, fact.citations),
      };
    }
  }
  const isNear = steps.some((step) =>
    [step.before, step.after].some((side) => side && touched.has(pathKey(side.path))),
  );
  if (isWithheld(after.verdict, true) || !(isNear || matchesGlob)) return null;
  return { outcome: "related", ...harmless, leftAlone };
}

/** The citations, with a note that their code has landed at the merge base if it stands there. */
export async function citationsFromBase({ reader, base }: Comparison, fact: CitedFact): Promise<Citation[]> {
  return recordLandings(reader, fact, base, await verifyFact(reader, fact, base));
}

/** Leaves out code that has not reached the head, and so every path that was never pushed. */
async function stepsBetween(reader: CodeReader, atBase: Examination, atHead: Examination): Promise<Step[]> {
  const found = (finding?: Finding | null) => (finding?.landed && isFound(finding.tracked) ? finding.tracked : null);
  const steps: Step[] = [];
  for (const [index, finding] of atHead.findings.entries()) {
    if (!finding?.landed) continue;
    const earlier = atBase.findings[index];
    const before = found(earlier);
    const after = found(finding);
    // Code that was anchored on the pull request's own commits can only have been changed there.
    const isNew = ({ name, state }: Doubt) => !name && !earlier?.doubts.some((doubt) => doubt.state === state);
    const changed = earlier?.landed
      ? finding.doubts.some(isNew) || (await differs(reader, before, after))
      : !isUnchanged(finding.tracked.status);
    steps.push({ before, after, finding, changed });
  }
  return steps;
}

async function differs(reader: CodeReader, before: Found | null, after: Found | null): Promise<boolean> {
  if (!before || !after) return before !== after;
  if (before.entry.id === after.entry.id) return false;
  if (!before.range || !after.range) return true;
  const codeOf = async (place: Found) => (await readPassage(reader, place))?.lines.map(lineKey).join("");
  // The same lines can also have been turned into a comment.
  const wasHarmed = isUnchanged(before.status) && !isUnchanged(after.status);
  return wasHarmed || (await codeOf(before)) !== (await codeOf(after));
}

function filesLeftAlone(steps: Step[]): string[] {
  const changed = steps.filter((step) => step.changed);
  if (changed.length === 0) return [];
  const changedFiles = new Set(changed.flatMap(({ before, after }) => [before?.path, after?.path]));
  const others = steps.flatMap(({ before, after }) =>
    before && after && !changedFiles.has(before.path) && !changedFiles.has(after.path) ? after.path : [],
  );
  return [...new Set(others)];
}

function placeOfLostName({ changes }: Comparison, path: string): ChangedPlace[] {
  const change = changes.find((each) => `${each.path}/`.startsWith(`${path}/`));
  return change ? [{ path: change.path, range: null, gone: change.after === null }] : [];
}

/** The place to annotate at the head for a changed citation. Always a file, since GitHub cannot annotate a folder. */
async function placeOfChange(
  { reader, base, head, changes }: Comparison,
  { before, after, finding }: Step,
): Promise<ChangedPlace> {
  const { path } = after ?? before ?? finding.anchor;
  const gone = after === null;
  if (finding.anchor.kind === "folder") {
    return { path: changes.find((change) => change.path.startsWith(`${path}/`))?.path ?? path, range: null, gone };
  }
  if (after || !before?.range) return { path, range: after?.range ?? null, gone };

  // A deleted file keeps its old path, under which the pull request's diff shows it.
  const file = await followFile(reader, path, base, head);
  if (file?.entry.kind !== "file") return { path, range: null, gone };
  const then = await reader.text(before.entry.id);
  const now = await reader.text(file.entry.id);
  if (typeof then === "string" || typeof now === "string") return { path: file.path, range: null, gone };
  const { forward } = await inSlices(
    align(await inSlices(sourceOf(then, path)), await inSlices(sourceOf(now, file.path))),
  );
  const survivorAbove = forward.subarray(0, before.range.start - 1).findLast((index) => index >= 0);
  const line = Math.max(1, Math.min((survivorAbove ?? -1) + 2, now.lines.length));
  return { path: file.path, range: { start: line, end: line }, gone };
}

import { inSlices } from "../../base/work.ts";
import { align } from "../../citations/align.ts";
import type { CodeReader, FileChange } from "../../citations/reader.ts";
import { sourceOf } from "../../citations/source.ts";
import type { Found } from "../../citations/track.ts";
import type { Finding } from "../../citations/verify.ts";
import type { ChangedPlace } from "../../domain/check-report.ts";
import { followFile } from "../repositories/follow-file.ts";

/** The place to annotate at the head for a changed citation. Always a file, since GitHub cannot annotate a folder. */
export async function placeOfChange(
  { reader, base, head, changes }: { reader: CodeReader; base: string; head: string; changes: FileChange[] },
  { before, after, finding }: { before: Found | null; after: Found | null; finding: Finding },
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

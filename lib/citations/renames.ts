import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import { keysOf } from "./align.ts";
import { isDocument } from "./comments.ts";
import { type CodeReader, type FileChange, perFile, type TextFile } from "./reader.ts";
import { best } from "./similarity.ts";

const SIMILAR_FILE = 0.4;
const MAX_FILES_SEARCHED = 300;

export type ChangedFile = FileChange & { after: string };

/**
 * The files that code from `path` may have gone to, likeliest first. Code that is quoted in a document has not moved
 * there, and a citation never follows code into a file that could not have been cited.
 */
export function destinations(changes: FileChange[], path: string, objectId: string | null): ChangedFile[] {
  const closeness = pathCloseness(path);
  return changes
    .filter((change): change is ChangedFile => change.after !== null && change.path !== path)
    .filter((change) => !isSensitivePath(change.path) && (isDocument(path) || !isDocument(change.path)))
    .map((change) => ({ change, score: (change.after === objectId ? 1000 : 0) + closeness(change.path) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_FILES_SEARCHED)
    .map(({ change }) => change);
}

function pathCloseness(path: string): (other: string) => number {
  const parts = new Set(path.split(/[/.]/));
  const stemOf = (whole: string) => whole.slice(whole.lastIndexOf("/") + 1).split(".")[0];
  const stem = stemOf(path);
  return (other) => (stemOf(other) === stem ? 10 : 0) + other.split(/[/.]/).filter((part) => parts.has(part)).length;
}

const substantialLines = perFile((file) => new Set(keysOf(file).filter((key) => key.length > 3)));

/** The added file that a vanished one became. With `partial`, `before` is only an excerpt of the vanished file. */
export async function findRenamedFile(
  reader: CodeReader,
  candidates: ChangedFile[],
  vanished: { objectId: string | null; before: TextFile | null; partial: boolean },
): Promise<ChangedFile | null> {
  const identical = candidates.find((change) => change.after === vanished.objectId);
  if (identical || !vanished.before) return identical ?? null;
  const own = substantialLines(vanished.before);
  const scored: { change: ChangedFile; score: number }[] = [];
  for (const change of candidates.filter(({ before }) => before === null)) {
    const file = await reader.text(change.after);
    if (typeof file === "string") continue;
    const other = substantialLines(file);
    const shared = [...own].filter((key) => other.has(key)).length;
    scored.push({ change, score: shared / Math.max(1, vanished.partial ? own.size : (own.size + other.size) / 2) });
  }
  const closest = best(scored, ({ score }) => score);
  return closest && closest.score >= SIMILAR_FILE ? closest.item.change : null;
}

/** The folder that most of a vanished folder's files went to. */
export function findRenamedFolder(changes: FileChange[], folder: string): string | null {
  const removed = changes.filter((change) => change.before && change.path.startsWith(`${folder}/`));
  const innerPathById = new Map(removed.map((change) => [change.before, change.path.slice(folder.length)]));
  const counts = new Map<string, number>();
  for (const { path, before, after } of changes) {
    const innerPath = innerPathById.get(after);
    if (before !== null || !innerPath || !path.endsWith(innerPath)) continue;
    const destination = path.slice(0, -innerPath.length);
    counts.set(destination, (counts.get(destination) ?? 0) + 1);
  }
  const likeliest = best(counts, ([, count]) => count);
  return likeliest && likeliest.score * 2 >= removed.length ? likeliest.item[0] : null;
}

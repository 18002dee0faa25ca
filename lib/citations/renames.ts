import { inSlices, memoized, memoizedWork } from "../base/work.ts";
import type { ChangedFile, Destinations } from "./destinations.ts";
import type { CodeReader, FileChange } from "./reader.ts";
import { best } from "./similarity.ts";
import { readSource, type Source } from "./source.ts";

/** The share of its lines that a renamed file must keep, and that it must have of an excerpt. */
const SIMILAR_FILE = 0.4;
const SIMILAR_EXCERPT = 0.6;

const substantialLines = memoizedWork(function* ({ hashes, lengthBefore }: Source) {
  const lines = new Set<number>();
  for (let index = 0; index < Math.min(hashes.length, 20_000); index++) {
    if ((lengthBefore[index + 1] as number) - (lengthBefore[index] as number) > 3) lines.add(hashes[index] as number);
  }
  yield;
  return lines;
});

const renamesTo = memoized((_: Destinations) => new WeakMap<Source, Promise<ChangedFile | null>>());

/** The added file that a vanished one became. All citations of that file share the answer. */
export function findRenamedFile(...search: Parameters<typeof searchRenamedFile>): Promise<ChangedFile | null> {
  const [, destinations, , before] = search;
  if (!before) return searchRenamedFile(...search);
  const known = renamesTo(destinations);
  const renamed = known.get(before) ?? searchRenamedFile(...search);
  known.set(before, renamed);
  renamed.then(
    (file) => file ?? known.delete(before),
    () => known.delete(before),
  );
  return renamed;
}

/** With `partial`, `before` is only an excerpt of the vanished file. */
async function searchRenamedFile(
  reader: CodeReader,
  destinations: Destinations,
  objectId: string | null,
  before: Source | null,
  partial: boolean,
): Promise<ChangedFile | null> {
  const namesakes = destinations.namesakes(objectId);
  if (namesakes[0]?.after === objectId) return namesakes[0];
  if (!before) return null;
  const own = await inSlices(substantialLines(before));
  const closestOf = async (files: ChangedFile[]) => {
    const scores = await Promise.all(
      files.map(async (file) => {
        const source = await readSource(reader, file.path, file.after);
        const theirs = source ? await inSlices(substantialLines(source)) : new Set();
        const shared = [...own].filter((line) => theirs.has(line)).length;
        return shared / Math.max(1, partial ? own.size : (own.size + theirs.size) / 2);
      }),
    );
    const closest = best(files, (file) => scores[files.indexOf(file)] as number);
    return closest && closest.score >= (partial ? SIMILAR_EXCERPT : SIMILAR_FILE) ? closest.item : null;
  };
  return (
    (await closestOf(namesakes)) ?? closestOf((await destinations.holding(before.lines, { addedOnly: true })).files)
  );
}

/** The folder that most of a vanished folder's files went to. */
export function findRenamedFolder(changes: FileChange[], folder: string): string | null {
  const removed = changes.filter((change) => change.before && change.path.startsWith(`${folder}/`));
  const innerPaths = new Set(removed.map((change) => change.path.slice(folder.length)));
  const blobs = new Set(removed.map((change) => change.before));
  const counts = new Map<string, { files: number; identical: number }>();
  for (const { path, before, after } of changes) {
    for (let cut = before === null ? path.indexOf("/") : -1; cut > 0; cut = path.indexOf("/", cut + 1)) {
      if (!innerPaths.has(path.slice(cut))) continue;
      const { files, identical } = counts.get(path.slice(0, cut)) ?? { files: 0, identical: 0 };
      counts.set(path.slice(0, cut), { files: files + 1, identical: identical + Number(blobs.has(after)) });
    }
  }
  // One file called index.ts proves nothing, unless it is the very same file.
  const likeliest = best(counts, ([, { files, identical }]) => (identical > 0 || files >= 3 ? files : 0));
  return likeliest && likeliest.score > 0 && likeliest.score * 2 >= removed.length ? likeliest.item[0] : null;
}

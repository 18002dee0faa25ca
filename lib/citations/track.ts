import { inSlices } from "../base/work.ts";
import type { Anchor, CitationStatus, Excerpt, LineRange } from "../domain/citation.ts";
import { isDocument } from "./comments.ts";
import { type ChangedFile, destinationsOf } from "./destinations.ts";
import type { CodeReader, Entry } from "./reader.ts";
import { findRenamedFile, findRenamedFolder } from "./renames.ts";
import { best } from "./similarity.ts";
import { matchSnippet } from "./snippets.ts";
import { hasCode, type Origin, readSource, type Source } from "./source.ts";
import {
  CONVINCING_EDIT,
  closer,
  excerptSource,
  type Match,
  matchInOtherFile,
  matchInSameFile,
} from "./track-lines.ts";

/** `prose` is needed only where git may no longer have the anchored file. */
export type Trackable = Pick<Anchor, "kind" | "path" | "commit" | "objectId" | "range" | "excerpt"> &
  Partial<Pick<Anchor, "prose">>;

/** Where an anchor's code is at some commit. */
export type Tracked =
  | { status: Extract<CitationStatus, "gone" | "unknown"> }
  | {
      status: Extract<CitationStatus, "intact" | "moved" | "changed">;
      path: string;
      range: LineRange | null;
      entry: Entry;
      similarity: number;
    };

export type Found = Extract<Tracked, { path: string }>;

export function isFound(tracked: Tracked): tracked is Found {
  return "path" in tracked;
}

type FileAt = { path: string; after: string };
type PlacedMatch = Match & { file: FileAt };

/** Whatever cannot be read is `unknown`, never `gone`. */
export async function trackAnchor(reader: CodeReader, anchor: Trackable, commit: string): Promise<Tracked> {
  try {
    const entry = await reader.entry(commit, anchor.path);
    if (entry && entry.id === anchor.objectId) {
      return { status: "intact", path: anchor.path, range: anchor.range, entry, similarity: 1 };
    }
    return await (anchor.kind === "lines" ? trackLines : trackWhole)(reader, anchor, commit, entry);
  } catch {
    return { status: "unknown" };
  }
}

async function anchoredSource(reader: CodeReader, { path, objectId }: Trackable): Promise<Source | null> {
  if (!objectId) return null;
  try {
    return await readSource(reader, path, objectId);
  } catch (error) {
    // Asked only now, because asking makes git read the blob a second time.
    if (await reader.has(objectId)) throw error;
    return null;
  }
}

async function trackLines(
  reader: CodeReader,
  anchor: Trackable,
  commit: string,
  entry: Entry | null,
): Promise<Tracked> {
  const sameFile = entry?.kind === "file" ? { path: anchor.path, after: entry.id } : null;
  const [whole, text] = await Promise.all([anchoredSource(reader, anchor), sameFile && reader.text(sameFile.after)]);
  // A client gets no excerpt of a sensitive file.
  if (text === "too_large" || (!whole && !anchor.excerpt)) return { status: "unknown" };
  const originFor = async (target?: Source): Promise<Origin> => {
    const place = whole
      ? { source: whole, range: anchor.range as LineRange }
      : await excerptSource(anchor.excerpt as Excerpt, anchor.path, target);
    return {
      ...place,
      isCode: whole || isDocument(anchor.path) || !anchor.prose ? hasCode(place.source, place.range) : false,
    };
  };
  const matchInVersion = async (file: FileAt): Promise<PlacedMatch | null> => {
    const target = await readSource(reader, file.path, file.after);
    if (!target) return null;
    const origin = await originFor(target);
    const match = await inSlices(
      anchor.commit ? matchInSameFile(origin, target) : matchSnippet(origin, target, anchor.range?.start ?? 1),
    );
    return match && { ...match, file };
  };
  const convinces = (match: Match | null) => match !== null && match.similarity >= CONVINCING_EDIT;

  let match = sameFile && (await matchInVersion(sameFile));
  // An unpushed snippet is looked for only where its author said that it would be.
  if (anchor.commit === null || convinces(match)) return toTracked(anchor, match);
  // Without the anchor's commit, nothing tells code that moved into another file from code that was always there.
  const hasHistory = await reader.has(anchor.commit);
  if (!hasHistory && sameFile) return toTracked(anchor, match);

  const origin = await originFor();
  const destinations = await destinationsOf(
    reader,
    await reader.changes(hasHistory ? anchor.commit : null, commit),
    anchor.path,
  );
  const renamed = sameFile ? null : await findRenamedFile(reader, destinations, anchor.objectId, origin.source, !whole);
  if (renamed) match = await matchInVersion(renamed);
  if (convinces(match)) return toTracked(anchor, match);

  const cited = (origin.isCode ? origin.source.code : origin.source.lines).slice(
    origin.range.start - 1,
    origin.range.end,
  );
  const { files, complete } = await destinations.holding(cited, { addedOnly: false });
  match = closer(
    match,
    await matchInOtherFiles(
      reader,
      origin,
      files.filter((file) => file !== renamed),
    ),
  );
  return match || complete ? toTracked(anchor, match) : { status: "unknown" };
}

async function matchInOtherFiles(
  reader: CodeReader,
  origin: Origin,
  files: ChangedFile[],
): Promise<PlacedMatch | null> {
  const matches: PlacedMatch[] = [];
  for (const file of files) {
    const [target, earlier] = await Promise.all(
      [file.after, file.before].map((id) => readSource(reader, file.path, id)),
    );
    const match = target && (await inSlices(matchInOtherFile(origin, target, earlier ?? null)));
    if (match?.same) return { ...match, file };
    if (match) matches.push({ ...match, file });
  }
  return best(matches, ({ similarity }) => similarity)?.item ?? null;
}

function toTracked(anchor: Trackable, match: PlacedMatch | null): Tracked {
  if (!match) return { status: "gone" };
  const { file, range, similarity, same } = match;
  const stayed = file.path === anchor.path && range.start === anchor.range?.start && range.end === anchor.range.end;
  return {
    status: same ? (stayed ? "intact" : "moved") : "changed",
    path: file.path,
    range,
    similarity,
    entry: { kind: "file", id: file.after },
  };
}

/** A whole file or folder is followed by name; whether its key terms are still in it is for the verdict to say. */
async function trackWhole(
  reader: CodeReader,
  anchor: Trackable,
  commit: string,
  entry: Entry | null,
): Promise<Tracked> {
  const found = { range: null, similarity: 1 };
  if (entry && (entry.kind === "folder") === (anchor.kind === "folder")) {
    return { status: "intact", path: anchor.path, entry, ...found };
  }
  if (anchor.commit === null) return { status: "gone" };
  const changes = await reader.changes((await reader.has(anchor.commit)) ? anchor.commit : null, commit);
  const renamedFile = async () =>
    findRenamedFile(
      reader,
      await destinationsOf(reader, changes, anchor.path),
      anchor.objectId,
      await anchoredSource(reader, anchor),
      false,
    );
  const path = anchor.kind === "folder" ? findRenamedFolder(changes, anchor.path) : (await renamedFile())?.path;
  const renamed = path && (await reader.entry(commit, path));
  return renamed ? { status: "moved", path, entry: renamed, ...found } : { status: "gone" };
}

import type { Anchor, CitationStatus, Excerpt, LineRange } from "../domain/citation.ts";
import { SECRET_MASK } from "../domain/guard/secrets.ts";
import { lineKey } from "./align.ts";
import { isDocument } from "./comments.ts";
import { findCopies, isDistinctive, locateCopy, locateEdit, type Origin, type Target } from "./locate.ts";
import type { CodeReader, Entry, TextFile } from "./reader.ts";
import { type ChangedFile, destinations, findRenamedFile, findRenamedFolder } from "./renames.ts";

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

/** An edit this close, in the same file, is the cited code even if a copy of the original turned up elsewhere. */
const CONVINCING_EDIT = 0.6;

/** Whatever cannot be read is `unknown`, never `gone`. */
export async function trackAnchor(reader: CodeReader, anchor: Anchor, commit: string): Promise<Tracked> {
  try {
    const entry = await reader.entry(commit, anchor.path);
    if (entry && entry.id === anchor.objectId) {
      return { status: "intact", path: anchor.path, range: anchor.range, entry, similarity: 1 };
    }
    if (anchor.kind === "lines") return await trackLines(reader, anchor, commit, entry);
    return await trackWhole(reader, anchor, commit, entry);
  } catch {
    return { status: "unknown" };
  }
}

async function trackLines(reader: CodeReader, anchor: Anchor, commit: string, entry: Entry | null): Promise<Tracked> {
  const current = entry?.kind === "file" ? await reader.text(entry.id) : "binary";
  if (current === "too_large") return { status: "unknown" };
  const whole = await anchoredFile(reader, anchor);
  const originFor = (target: TextFile | null): Origin => ({
    ...(whole ? { file: whole, range: anchor.range as LineRange } : fromExcerpt(anchor.excerpt as Excerpt, target)),
    isCode: !anchor.prose || isDocument(anchor.path),
  });
  const locateIn = (target: Target, id: string): Found | null => {
    const origin = originFor(target.file);
    const place = { path: target.path, entry: { kind: "file", id } as const };
    const copy = locateCopy(origin, target);
    if (!copy) {
      const edit = locateEdit(origin, target);
      return edit && { status: "changed", ...place, ...edit };
    }
    const stayed = target.path === anchor.path && copy.start === anchor.range?.start && copy.end === anchor.range.end;
    return { status: stayed ? "intact" : "moved", ...place, range: copy, similarity: 1 };
  };

  let found = entry && current !== "binary" ? locateIn({ file: current, path: anchor.path }, entry.id) : null;
  // An unpushed snippet is looked for only where its author said that it would be.
  if (anchor.commit === null || (found && found.similarity >= CONVINCING_EDIT)) return found ?? { status: "gone" };

  const hasHistory = await reader.has(anchor.commit);
  if (!hasHistory && entry) return found ?? { status: "gone" };
  const changes = await reader.changes(hasHistory ? anchor.commit : null, commit);
  const candidates = destinations(changes, anchor.path, anchor.objectId);
  if (!entry) {
    const vanished = { objectId: anchor.objectId, before: originFor(null).file, partial: !whole };
    const renamed = await findRenamedFile(reader, candidates, vanished);
    const file = renamed && (await reader.text(renamed.after));
    if (renamed && file && typeof file !== "string") found = locateIn({ file, path: renamed.path }, renamed.after);
    if (found && found.similarity >= CONVINCING_EDIT) return found;
  }
  return (await findMovedCopy(reader, originFor(null), candidates)) ?? found ?? { status: "gone" };
}

async function anchoredFile(reader: CodeReader, anchor: Anchor): Promise<TextFile | null> {
  if (!anchor.objectId || !(await reader.has(anchor.objectId))) return null;
  const file = await reader.text(anchor.objectId);
  return typeof file === "string" ? null : file;
}

/** Stands in for a file that git no longer has. A masked line takes the text of the line that it fits. */
export function fromExcerpt(excerpt: Excerpt, target: TextFile | null): Pick<Origin, "file" | "range"> {
  const unmask = (line: string) => {
    if (!line.includes(SECRET_MASK)) return line;
    const [head = "", ...rest] = lineKey(line).split(SECRET_MASK);
    const fits = (key: string) => head !== "" && key.startsWith(head) && key.endsWith(rest.at(-1) ?? "");
    return target?.lines.find((candidate) => fits(lineKey(candidate))) ?? line;
  };
  return {
    file: { lines: [...excerpt.before, ...excerpt.lines, ...excerpt.after].map(unmask) },
    range: { start: excerpt.before.length + 1, end: excerpt.before.length + excerpt.lines.length },
  };
}

/** A copy in another file counts only if it is new there. */
async function findMovedCopy(reader: CodeReader, origin: Origin, candidates: ChangedFile[]): Promise<Found | null> {
  if (!isDistinctive(origin)) return null;
  const copiesIn = async (path: string, id: string | null) => {
    const file = id && (await reader.text(id));
    return file && typeof file !== "string" ? findCopies(origin, { file, path }) : [];
  };
  for (const { path, before, after } of candidates) {
    const copies = await copiesIn(path, after);
    if (copies[0] && copies.length > (await copiesIn(path, before)).length) {
      return { status: "moved", path, range: copies[0], entry: { kind: "file", id: after }, similarity: 1 };
    }
  }
  return null;
}

/** A whole file or folder is followed by name; whether its key terms are still in it is for the verdict to say. */
async function trackWhole(reader: CodeReader, anchor: Anchor, commit: string, entry: Entry | null): Promise<Tracked> {
  const found = { range: null, similarity: 1 };
  if (entry && (entry.kind === "folder") === (anchor.kind === "folder")) {
    return { status: "intact", path: anchor.path, entry, ...found };
  }
  const from = anchor.commit && (await reader.has(anchor.commit)) ? anchor.commit : null;
  const changes = await reader.changes(from, commit);
  const vanished = async () => ({
    objectId: anchor.objectId,
    before: await anchoredFile(reader, anchor),
    partial: false,
  });
  const path =
    anchor.kind === "folder"
      ? findRenamedFolder(changes, anchor.path)
      : (await findRenamedFile(reader, destinations(changes, anchor.path, anchor.objectId), await vanished()))?.path;
  const renamed = path && (await reader.entry(commit, path));
  return renamed ? { status: "moved", path, entry: renamed, ...found } : { status: "gone" };
}

import { inSlices, memoizedWork, type Work } from "../base/work.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import { isDocument, languageOf } from "./comments.ts";
import type { CodeReader, FileChange } from "./reader.ts";
import { probesOf, type Sketch, shareFound } from "./sketch.ts";

export type ChangedFile = FileChange & { after: string };

/** The files that one file's code may have gone to, between two commits. */
export interface Destinations {
  /** Added files with this blob or the file's name, likeliest first. Finding these reads no file. */
  namesakes(objectId: string | null): ChangedFile[];
  /** The few files that seem to hold most of these lines. `complete` is false if some file could not be read. */
  holding(
    lines: readonly string[],
    options: { addedOnly: boolean },
  ): Promise<{ files: ChangedFile[]; complete: boolean }>;
}

const MAX_FILES_SEARCHED = 5000;
const MAX_FILES_EXAMINED = 4;
const LEAST_SHARE = 0.4;
/** A file is examined only if it seems to hold nearly as much as the best one. */
const CLOSE_SECOND = 0.75;
const READ_AHEAD = 512;
const FILES_PER_STEP = 2000;

function stemOf(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  const dot = path.lastIndexOf(".");
  return path.slice(start, dot > start ? dot : undefined);
}

export const testPath =
  /(?:^|[/_.-])(?:tests?|specs?|fixtures?|testdata|mocks?|snapshots?|examples?|vendor|node_modules)[/_.-]|Tests?\.\w+$/;

interface Scored {
  file: ChangedFile;
  score: number;
}

/** The sketch is undefined if the file could not be read. */
type Sketched = { file: ChangedFile; sketch: Sketch | null | undefined };

/** Cached for each pair of commits. */
interface Catalogue {
  files: ChangedFile[];
  addedByBlobOrStem: Map<string | null, ChangedFile[]>;
  sketchedByKind: Map<string, Promise<Sketched[]>>;
  byPath: Map<string, Destinations>;
}

const catalogueOf = memoizedWork(function* (changes: FileChange[]): Work<Catalogue> {
  const present = changes.filter((change): change is ChangedFile => change.after !== null);
  const added = present.filter((file) => file.before === null);
  const addedByBlobOrStem: Catalogue["addedByBlobOrStem"] = new Map();
  for (const [index, file] of added.entries()) {
    if (index % FILES_PER_STEP === 0) yield;
    for (const key of [file.after, stemOf(file.path)]) {
      if (!addedByBlobOrStem.get(key)?.push(file)) addedByBlobOrStem.set(key, [file]);
    }
  }
  // If there are too many to search, new files are the likelier destinations.
  const files = added.concat(present.filter((file) => file.before !== null));
  return { files, addedByBlobOrStem, sketchedByKind: new Map(), byPath: new Map() };
});

export async function destinationsOf(reader: CodeReader, changes: FileChange[], path: string): Promise<Destinations> {
  const catalogue = await inSlices(catalogueOf(changes));
  const destinations = catalogue.byPath.get(path) ?? findDestinations(reader, catalogue, path);
  catalogue.byPath.set(path, destinations);
  return destinations;
}

function findDestinations(
  reader: CodeReader,
  { files, addedByBlobOrStem, sketchedByKind }: Catalogue,
  path: string,
): Destinations {
  const own = { language: languageOf(path), isDocument: isDocument(path), isTest: testPath.test(path) };
  // Code that is quoted in a document, or repeated in a test or a vendored library, has not moved there.
  const isOfSameKind = (other: ChangedFile) =>
    (own.isTest || !testPath.test(other.path)) && isDocument(other.path) === own.isDocument;
  const isSearched = (other: ChangedFile) =>
    isOfSameKind(other) && (own.isDocument || languageOf(other.path) === own.language);
  const folders = new Set(path.split("/"));
  const closeness = (file: ChangedFile) => file.path.split("/").filter((name) => folders.has(name)).length;
  const kind = `${own.isDocument || own.language.source} ${own.isTest}`;

  return {
    namesakes(objectId) {
      const identical = addedByBlobOrStem.get(objectId) ?? [];
      const named = identical.length > 0 ? identical : (addedByBlobOrStem.get(stemOf(path)) ?? []).filter(isOfSameKind);
      return likeliest(named.map((file) => ({ file, score: closeness(file) }))).map(({ file }) => file);
    },
    async holding(lines, { addedOnly }) {
      const loading = sketchedByKind.get(kind) ?? readSketches(reader, files, isSearched);
      sketchedByKind.set(kind, loading);
      const all = await loading;
      const complete = all.every(({ sketch }) => sketch !== undefined);
      if (!complete) sketchedByKind.delete(kind);
      const holders = (await inSlices(likelyHolders(all, lines)))
        .filter(({ file }) => file.path !== path && (!addedOnly || file.before === null))
        .map(({ file, score }) => ({ file, score: score + closeness(file) / 100 }));
      const close = likeliest(holders).filter(({ score }, _, [first]) => score >= (first?.score ?? 0) * CLOSE_SECOND);
      return { files: close.map(({ file }) => file), complete };
    },
  };
}

/** A citation never follows code into a file that could not have been cited. */
function likeliest(scored: Scored[]): Scored[] {
  const ranked = scored.sort((a, b) => b.score - a.score).slice(0, MAX_FILES_EXAMINED);
  return ranked.filter(({ file }) => !isSensitivePath(file.path));
}

async function readSketches(
  reader: CodeReader,
  files: ChangedFile[],
  isSearched: (file: ChangedFile) => boolean,
): Promise<Sketched[]> {
  const searched = await inSlices(firstThatFit(files, isSearched));
  const all: Sketched[] = [];
  for (let from = 0; from < searched.length; from += READ_AHEAD) {
    const read = async (file: ChangedFile) => ({
      file,
      sketch: await reader.sketch(file.after).catch(() => undefined),
    });
    all.push(...(await Promise.all(searched.slice(from, from + READ_AHEAD).map(read))));
  }
  return all;
}

function* firstThatFit(files: ChangedFile[], fits: (file: ChangedFile) => boolean): Work<ChangedFile[]> {
  const fitting: ChangedFile[] = [];
  for (let from = 0; from < files.length && fitting.length < MAX_FILES_SEARCHED; from += FILES_PER_STEP) {
    fitting.push(...files.slice(from, from + FILES_PER_STEP).filter(fits));
    yield;
  }
  return fitting.slice(0, MAX_FILES_SEARCHED);
}

function* likelyHolders(all: Sketched[], lines: readonly string[]): Work<Scored[]> {
  yield;
  return holdersOf(probesOf(lines), all);
}

function holdersOf(probes: Int32Array, all: Sketched[]): Scored[] {
  const holders: Scored[] = [];
  for (const { file, sketch } of all) {
    const score = sketch ? shareFound(sketch, probes, LEAST_SHARE) : 0;
    if (score >= LEAST_SHARE) holders.push({ file, score });
  }
  return holders;
}

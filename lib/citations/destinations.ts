import { inSlices, inTurn, memoized, type Work } from "../base/work.ts";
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
const READ_AHEAD = 256;

const stemOf = (path: string) => path.slice(path.lastIndexOf("/") + 1).replace(/(?<=.)\.[^.]*$/, "");

function isTestPath(path: string): boolean {
  return /(?:^|[/_.-])(?:tests?|specs?|fixtures?|testdata|mocks?|snapshots?|examples?|vendor|node_modules)[/_.-]|Tests?\.\w+$/.test(
    path,
  );
}

interface Candidate {
  file: ChangedFile;
  stem: string;
  language: RegExp;
  isDocument: boolean;
  isTest: boolean;
}

type Sketched = { file: ChangedFile; sketch: Sketch | null | undefined };

/** Worked out once for each pair of commits. A citation never follows code into a file that could not have been cited. */
const catalogueOf = memoized((changes: FileChange[]) => ({
  candidates: changes
    .filter((change): change is ChangedFile => change.after !== null && !isSensitivePath(change.path))
    .map(
      (file): Candidate => ({
        file,
        stem: stemOf(file.path),
        language: languageOf(file.path),
        isDocument: isDocument(file.path),
        isTest: isTestPath(file.path),
      }),
    ),
  byPath: new Map<string, Destinations>(),
  sketchedByKind: new Map<string, Promise<Sketched[]>>(),
}));

export async function destinationsOf(reader: CodeReader, changes: FileChange[], path: string): Promise<Destinations> {
  const catalogue = await inTurn(() => catalogueOf(changes));
  const destinations = catalogue.byPath.get(path) ?? findDestinations(reader, catalogue, path);
  catalogue.byPath.set(path, destinations);
  return destinations;
}

function findDestinations(reader: CodeReader, catalogue: ReturnType<typeof catalogueOf>, path: string): Destinations {
  const { candidates, sketchedByKind } = catalogue;
  const own = {
    stem: stemOf(path),
    language: languageOf(path),
    isDocument: isDocument(path),
    isTest: isTestPath(path),
  };
  // Code that is quoted in a document, or repeated in a test or a vendored library, has not moved there.
  const isOfSameKind = (other: Candidate) => other.isDocument === own.isDocument && (own.isTest || !other.isTest);
  const folders = new Set(path.split("/"));
  const closeness = (file: ChangedFile) => file.path.split("/").filter((name) => folders.has(name)).length;

  function sketched(): Promise<Sketched[]> {
    const kind = `${own.isDocument || own.language.source} ${own.isTest}`;
    const loading =
      sketchedByKind.get(kind) ??
      readSketches(
        reader,
        candidates.filter((other) => isOfSameKind(other) && (own.isDocument || other.language === own.language)),
      );
    sketchedByKind.set(kind, loading);
    return loading.then((all) => {
      if (all.some(({ sketch }) => sketch === undefined)) sketchedByKind.delete(kind);
      return all;
    });
  }

  return {
    namesakes: (objectId) =>
      candidates
        .filter(
          (other) =>
            other.file.before === null &&
            (other.file.after === objectId || (other.stem === own.stem && isOfSameKind(other))),
        )
        .map(({ file }) => ({ file, score: (file.after === objectId ? 1000 : 0) + closeness(file) }))
        .sort((a, b) => b.score - a.score)
        .slice(0, MAX_FILES_EXAMINED)
        .map(({ file }) => file),
    async holding(lines, { addedOnly }) {
      const all = await sketched();
      const isEligible = (file: ChangedFile) => file.path !== path && (!addedOnly || file.before === null);
      const files = (await inSlices(likelyHolders(all, lines)))
        .filter(({ file }) => isEligible(file))
        .map(({ file, share }) => ({ file, score: share + closeness(file) / 100 }))
        .sort((a, b) => b.score - a.score)
        .filter(({ score }, rank, [first]) => rank < MAX_FILES_EXAMINED && score >= (first?.score ?? 0) * CLOSE_SECOND)
        .map(({ file }) => file);
      return { files, complete: all.every(({ sketch }) => sketch !== undefined) };
    },
  };
}

async function readSketches(reader: CodeReader, candidates: Candidate[]): Promise<Sketched[]> {
  // If there are too many, new files are the likelier homes.
  const files = candidates
    .map(({ file }) => file)
    .sort((a, b) => Number(a.before !== null) - Number(b.before !== null));
  const all: Sketched[] = [];
  for (let from = 0; from < Math.min(files.length, MAX_FILES_SEARCHED); from += READ_AHEAD) {
    const batch = files.slice(from, from + READ_AHEAD);
    all.push(
      ...(await Promise.all(
        batch.map(async (file) => ({ file, sketch: await reader.sketch(file.after).catch(() => undefined) })),
      )),
    );
  }
  return all;
}

function* likelyHolders(all: Sketched[], lines: readonly string[]): Work<{ file: ChangedFile; share: number }[]> {
  yield;
  const probes = probesOf(lines);
  const holders: { file: ChangedFile; share: number }[] = [];
  for (const { file, sketch } of all) {
    const share = sketch ? shareFound(sketch, probes, LEAST_SHARE) : 0;
    if (share >= LEAST_SHARE) holders.push({ file, share });
  }
  return holders;
}

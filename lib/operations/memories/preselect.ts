import type { Preselection } from "../../db/hot-queries.ts";
import type { Task } from "../../search/memory-index.ts";
import { foldersAbove, nameOf, pathsNamedIn } from "../../search/path-index.ts";
import { stopWords } from "../../search/vocabulary.ts";
import { splitIdentifier, splitWords } from "../../text/words.ts";

const MAX_WORDS = 12;
/** A word's first letters stand in for its stem. */
const STEM_LETTERS = 6;
const stops = new Set(stopWords);

/** What SQL can look for, in place of the index: the task's paths, and its longest words, which are likely the rarest. */
export function preselectionFor({ moment, query = "", paths = [] }: Task, given: string[] = []): Preselection {
  const files = (moment === "file" ? paths : pathsNamedIn(query)).slice(0, MAX_WORDS);
  const words = splitWords(query)
    .flatMap(splitIdentifier)
    .map((word) => word.toLowerCase())
    .filter((word) => word.length > 2 && !stops.has(word))
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/s$/, "").slice(0, STEM_LETTERS));
  const folders = files.flatMap(foldersAbove);
  const names = [...files.map(nameOf), ...folders.map((folder) => `${nameOf(folder)}/`)].map((name) =>
    name.toLowerCase(),
  );
  return {
    words: [...new Set([...names, ...words])].slice(0, MAX_WORDS),
    paths: [...files, ...folders, ...folders.map((folder) => `${folder}/`)],
    isStart: moment === "start",
    given,
  };
}

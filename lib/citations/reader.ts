import type { Sketch } from "./sketch.ts";

export interface Entry {
  kind: "file" | "folder" | "submodule";
  id: string;
}

export interface TextFile {
  /** Without line ends. */
  lines: readonly string[];
}

/** A file that differs between two commits, with its blob id on each side. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
}

/** All that the citation engine needs of a repository. A method throws when it cannot tell. */
export interface CodeReader {
  has(objectId: string): Promise<boolean>;
  entry(commit: string, path: string): Promise<Entry | null>;
  /** A symbolic link reads as the path that it holds; it is never followed. */
  text(blobId: string): Promise<TextFile | "binary" | "too_large">;
  /** A summary of a file for searching many at once; null unless the file is text. */
  sketch(blobId: string): Promise<Sketch | null>;
  names(folderId: string): Promise<string[]>;
  /** With no `from`, every file counts as added. */
  changes(from: string | null, to: string): Promise<FileChange[]>;
  /** The text files that hold this name as a whole word. */
  search(commit: string, name: string): Promise<string[]>;
  /** The latest commits after `from`, up to `to`, that changed a path; oldest first. */
  commitsTouching(path: string, from: string | null, to: string, max: number): Promise<string[]>;
  /** False when the repository no longer has `ancestor`. */
  descendsFrom(commit: string, ancestor: string): Promise<boolean>;
}

export interface LineOrigin {
  /** The commit that wrote the line. */
  commit: string;
  /** The file's version before that commit, if it had one. */
  previous?: { commit: string; path: string };
}

/** A reader of committed code, which can also say when a line was written. */
export interface HistoryReader extends CodeReader {
  /** By line index. */
  blame(commit: string, path: string): Promise<LineOrigin[]>;
  parentOf(commit: string): Promise<string | undefined>;
  /** Makes a later `search` for each of these names quick. */
  searchAhead(commit: string, names: string[]): Promise<void>;
}

export function splitLines(text: string): string[] {
  const lines = text.split(text.includes("\r") ? /\r?\n/ : "\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

import { NO_COMMIT, readBlob, splitLines } from "./read.ts";
import { git } from "./run-git.ts";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const SUBMODULE_MODE = "160000";

export interface ChangedFile {
  path: string;
  /** Differs from `path` after a rename. */
  oldPath: string;
  oldBlob?: string;
  newBlob?: string;
}

/** One line, with its number in the base (LEFT) and in the head (RIGHT) where it has one. */
export interface DiffRow {
  sign: string;
  text: string;
  LEFT?: number;
  RIGHT?: number;
}

/** Without `from`, every file of `to` counts as added. */
export async function changedFiles(gitDir: string, from: string | undefined, to: string): Promise<ChangedFile[]> {
  const raw = await git(gitDir, ["diff-tree", "-r", "-z", "--find-renames", from ?? EMPTY_TREE, to]);
  const records = raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|\w)\0([^\0]+)\0/g);
  const blob = (mode?: string, sha?: string) => (sha === NO_COMMIT || mode === SUBMODULE_MODE ? undefined : sha);
  return [...records].map(([, oldMode, newMode, oldSha, newSha, oldPath, path = ""]) => ({
    path,
    oldPath: oldPath ?? path,
    oldBlob: blob(oldMode, oldSha),
    newBlob: blob(newMode, newSha),
  }));
}

async function signedLines(gitDir: string, { oldBlob, newBlob }: ChangedFile): Promise<string[]> {
  if (oldBlob && newBlob && oldBlob !== newBlob) {
    const lines = splitLines(await git(gitDir, ["diff", "--unified=10000000", oldBlob, newBlob]));
    const header = lines.findIndex((line) => line.startsWith("@@"));
    return header < 0 ? [] : lines.slice(header + 1).filter((line) => !line.startsWith("\\"));
  }
  const onlyBlob = newBlob ?? oldBlob;
  const content = onlyBlob && (await readBlob(gitDir, onlyBlob));
  if (!content || content.includes(0)) return [];
  const changeSign = newBlob ? "+" : "-";
  return splitLines(content.toString()).map((line) => (oldBlob === newBlob ? " " : changeSign) + line);
}

/** Every line of both versions, changed or not. A binary file has none. */
export async function diffRows(gitDir: string, file: ChangedFile): Promise<DiffRow[]> {
  let left = 0;
  let right = 0;
  return (await signedLines(gitDir, file)).map((line) => ({
    sign: line.charAt(0),
    text: line.slice(1),
    LEFT: line.startsWith("+") ? undefined : ++left,
    RIGHT: line.startsWith("-") ? undefined : ++right,
  }));
}

export function formatHunk(rows: DiffRow[]): string {
  const span = (side: "LEFT" | "RIGHT") => {
    const numbers = rows.flatMap((row) => row[side] ?? []);
    return `${numbers[0] ?? 0},${numbers.length}`;
  };
  return [`@@ -${span("LEFT")} +${span("RIGHT")} @@`, ...rows.map(({ sign, text }) => sign + text)].join("\n");
}

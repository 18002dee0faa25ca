import { scopeRoots } from "../domain/notes/path.ts";

/** Where VS Code and Claude Code keep the notes, below a folder that someone might name instead. */
export const innerNoteFolders = ["memory-tool/memories", "memories", "memory"];

export const isNoteFile = (path: string) => /\.(?:md|markdown|txt)$/i.test(path);

/** VS Code names a session's folder by its id, as it is or in base64. */
const sessionFolder =
  /^(?:session|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[^/]*\d)(?=[^/]*[A-Z])[A-Za-z\d_=]{40,})\//;

/** Claude Code names a project's folder by the project's path, with a dash for all but letters and digits. */
export function claudeProjectOf(folder: string): string | undefined {
  return /[/\\]projects[/\\](\w*-[\w-]*)[/\\]memory$/.exec(folder)?.[1];
}

export function claudeNameOf(root: string): string {
  return root.replace(/[^A-Za-z\d]/g, "-");
}

/** Maps a file in the folder to a note's path. Null for a file of a past session. */
export function notePathOf(file: string, scope: "personal" | "repository"): string | null {
  if (sessionFolder.test(file)) return null;
  return file.startsWith("repo/") ? `${scopeRoots.personal}/${file}` : `${scopeRoots[scope]}/${file}`;
}

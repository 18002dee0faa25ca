import { isValidPath } from "./read.ts";
import { git } from "./run-git.ts";

/** Null deletes the path. */
export type FileChanges = Record<string, string | Uint8Array | null>;

export interface CommitPlan {
  ref: string;
  parent?: string;
  author: { name: string; email: string };
  message: string;
  files: FileChanges;
}

function dataBlock(content: string | Uint8Array): Buffer[] {
  const bytes = Buffer.from(content);
  return [Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from("\n")];
}

function quotePath(path: string): string {
  if (!isValidPath(path)) throw new Error(`${JSON.stringify(path)} is not a path inside a repository.`);
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

/** Commits to `ref` in one process, with no work tree and without reading the parent's files. */
export function writeCommit(gitDir: string, { ref, parent, author, message, files }: CommitPlan): Promise<string> {
  const now = Math.floor(Date.now() / 1000);
  // Deletions go first, so that a folder can replace a file of the same name.
  const deletions = Object.keys(files).filter((path) => files[path] === null);
  const input = Buffer.concat([
    Buffer.from(`commit ${ref}\nmark :1\ncommitter ${author.name} <${author.email}> ${now} +0000\n`),
    ...dataBlock(`${message}\n`),
    Buffer.from(parent ? `from ${parent}\n` : ""),
    ...deletions.map((path) => Buffer.from(`D ${quotePath(path)}\n`)),
    ...Object.entries(files).flatMap(([path, content]) =>
      content === null ? [] : [Buffer.from(`M 100644 inline ${quotePath(path)}\n`), ...dataBlock(content)],
    ),
    Buffer.from("\nget-mark :1\n"),
  ]);
  return git(gitDir, ["fast-import", "--quiet", "--force"], { input });
}

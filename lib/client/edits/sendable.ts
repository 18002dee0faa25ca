import { isSensitivePath } from "../../domain/guard/sensitive-paths.ts";
import { limits } from "../../domain/limits.ts";
import { localGit } from "../local-git.ts";

/** Files that often hold secrets. A fact may cite them, masked, but nothing of them is sent automatically. */
const oftenSecret =
  /(?:^|\/)(?:\.dev\.vars[^/]*|\.npmrc|\.yarnrc\.yml|(?:secrets?|credentials)(?:\.[\w-]+)?\.(?:ya?ml|json|toml|ini|properties|txt)|kubeconfig)$|\.tfvars(?:\.json)?$/i;

/** Whether a changed file may be named to the server unasked, apart from the organization's own globs. */
export function isSendable(path: string): boolean {
  return (
    Boolean(path.trim()) && path.length <= limits.pathCharacters && !isSensitivePath(path) && !oftenSecret.test(path)
  );
}

/** `git status` lists a tracked file even if an ignore rule matches it. If git fails, every path is dropped. */
export async function withoutIgnored<File extends { path: string }>(root: string, files: File[]): Promise<File[]> {
  if (files.length === 0) return [];
  const paths = files.map(({ path }) => path);
  const options = ["-z", "--cached", "--ignored", "--exclude-standard"];
  const listing = await localGit(root, ["ls-files", ...options, "--", ...paths]);
  const ignored = new Set(listing?.split("\0") ?? paths);
  return files.filter(({ path }) => !ignored.has(path));
}

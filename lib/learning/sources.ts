// Tells from its path what a file is read for.

export interface ProseSource {
  kind: "instructions" | "contributing";
  path: string;
  /** The folder that its rules hold in: "" for the whole repository. */
  folder: string;
  /** Agents load it only for a review, or when they think of it. */
  isOptional?: boolean;
}

const notOwn =
  /(?:^|\/)(?:node_modules|vendor|vendored|third[_-]party|[\w-]*fixtures?_*|test-?data|test_data|_*snapshots_*|_*mocks_*|[\w-]*templates?|examples?|samples?|demos?|playgrounds?|starters?|boilerplates?|scaffolds?|skills|dist|\.venv|site-packages)\//i;
/** A folder this deep among tests is the input of one. */
const testCase = /(?:^|\/)(?:tests?|__tests__|e2e)\/[^/]+\/[^/]+\//;
const agentFile = /^(.*\/)??(?:\.(?:claude|gemini|codex)\/)?(?:AGENTS?|CLAUDE|GEMINI|QWEN|CRUSH|WARP)\.md$/;
// Not linear: `proseSourceOf` gives it no path of more than 300 characters.
const toolFile =
  /^(.*\/)??(?:\.(?:cursor|windsurf|cline|roo)rules|\.goosehints|\.github\/copilot-instructions\.md|\.junie\/guidelines\.md|\.github\/instructions\/.+\.instructions\.md|(?:\.(?:cursor|claude|windsurf|roo|continue|augment|amazonq|kilocode)\/rules|\.clinerules|\.kiro\/steering)\/(?!workflows\/|README).+\.(?:mdc?|txt))$/;
const contributingFile = /^(?:\.github\/|docs\/)?contributing(?:\.(?:md|rst|txt))?$/i;
// Not linear: longer paths than MAX_PATH_CHARACTERS are never tested.
const optionalFile = /^(.*\/)??(?:(?:\.cursor\/)?BUGBOT\.md|REVIEW\.md|(?:\.serena\/memories|memory-bank)\/.+\.md)$/;
const pullTemplate = /^(?:\.github\/|docs\/)?pull_request_template(?:\/[^/]+)?\.md$/i;
const manifest =
  /^(?:[^/.][^/]*\/){0,2}(?:package\.json|Makefile|GNUmakefile|makefile|pyproject\.toml|Cargo\.toml|go\.mod)$/;
const lockFile =
  /^(?:[^/.][^/]*\/){0,2}(?:package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|(?:uv|poetry|pdm)\.lock)$/;
const notProject = /(?:^|\/)(?:tests?|__tests__|e2e|docs?|scripts?|tools?|bench\w*|fuzz|hack)\//;
const MAX_PATH_CHARACTERS = 300;

const isOwn = (path: string) => path.length <= MAX_PATH_CHARACTERS && !notOwn.test(path) && !testCase.test(path);

export function proseSourceOf(path: string): ProseSource | undefined {
  if (contributingFile.test(path) || isPullTemplate(path)) return { kind: "contributing", path, folder: "" };
  if (path.length > MAX_PATH_CHARACTERS) return undefined;
  const loaded = toolFile.exec(path) ?? agentFile.exec(path);
  const match = loaded ?? optionalFile.exec(path);
  const folder = match?.[1] ?? "";
  return match && isOwn(folder)
    ? { kind: "instructions", path, folder: folder.slice(0, -1), isOptional: !loaded }
    : undefined;
}

export const isPullTemplate = (path: string) => pullTemplate.test(path);
export const isManifest = (path: string) => manifest.test(path) && isOwn(path) && !notProject.test(path);
export const isLockFile = (path: string) => lockFile.test(path) && isOwn(path) && !notProject.test(path);
export const isProjectFolder = (folder: string) => isOwn(`${folder}/`) && !notProject.test(`${folder}/`);
export const isWorkflow = (path: string) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path);

export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Globs that were written inside `folder`, from the top of the repository. With none, all of the folder. */
export function globsUnder(folder: string, globs: string[]): string[] {
  if (folder === "") return globs;
  // A folder such as `[id]` would be read as a pattern.
  const root = folder.replace(/[[\]{}()*!\\]/g, "?");
  if (globs.length === 0) return [`${root}/**`];
  return globs.map((written) => {
    const [sign, glob] = written.startsWith("!") ? ["!", written.slice(1)] : ["", written.replace(/^\.?\//, "")];
    return glob.startsWith(`${folder}/`) ? written : `${sign}${root}/${glob}`;
  });
}

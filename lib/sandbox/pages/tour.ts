import { randomInt } from "node:crypto";
import { posix } from "node:path";
import { branchHead, findEntry, readFileAt } from "../git/read.ts";
import { tryGit } from "../git/run-git.ts";
import { HttpError } from "../http-error.ts";
import type { Pull, Repository } from "../model/state.ts";
import { pushToDefaultBranch, renameFile } from "./edits.ts";
import type { Place } from "./place.ts";

export const TOUR_LINE = 4;

const BRANCH_PREFIX = "guided-tour-";
const FIVE_SECONDS = "_TIMEOUT = 5;";
/** Each tour teaches a fact of its own. A repeat would be merged, and the earlier tour's file would keep it verified. */
const SERVICES = ["API", "search", "upload", "database", "mail", "queue"];

const serviceOf = (pull: Pull | undefined) => /^Add the (\w+) timeout$/.exec(pull?.title ?? "")?.[1] ?? "API";

/** Without a pull request, that of a repository's first tour. */
export function tourCommand(pull?: Pull): string {
  return `/ibid remember The ${serviceOf(pull)} timeout is 5 seconds`;
}

/** The file's first line, by which the tour finds it again after any rename or revert. */
function marker(branch: string): string {
  return `// Added on the branch ${branch}.`;
}

/** Letters only: the name goes into the file, where a second 5 would look like evidence for the fact. */
function newBranchName(): string {
  const letters = "bcdfghjkmnpqrstvwxz";
  return BRANCH_PREFIX + Array.from({ length: 6 }, () => letters[randomInt(letters.length)]).join("");
}

export function isTourPull(pull: Pull): boolean {
  return pull.head.ref.startsWith(BRANCH_PREFIX);
}

export function latestTourPull(repository: Repository): Pull | undefined {
  return repository.pulls.findLast((pull) => isTourPull(pull) && (pull.merge || !pull.closedAt));
}

export interface TourFile {
  path: string;
  content: string;
  saysFive: boolean;
}

/** The latest tour's file as it stands on the default branch. */
export async function findTourFile({ repository, gitDir }: Place): Promise<TourFile | undefined> {
  const pull = latestTourPull(repository);
  if (!pull?.merge) return undefined;
  const matches = await tryGit(gitDir, ["grep", "-z", "-l", "-F", "-e", marker(pull.head.ref), "HEAD", "--"]);
  const path = /^HEAD:([^\0]+)/.exec(matches ?? "")?.[1];
  if (!path) return undefined;
  const content = (await readFileAt(gitDir, "HEAD", path))?.toString() ?? "";
  return { path, content, saysFive: content.includes(FIVE_SECONDS) };
}

async function requireTourFile(place: Place): Promise<TourFile> {
  const file = await findTourFile(place);
  if (!file)
    throw new HttpError(409, "The tour's file is not on the default branch. Merge the tour's pull request first.");
  return file;
}

async function freshPath({ gitDir }: Place, stem: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const path = copy === 1 ? `${stem}.ts` : `${stem}-${copy}.ts`;
    if (!(await findEntry(gitDir, "HEAD", path))) return path;
  }
}

export async function openTourPull(place: Place): Promise<number> {
  const { repository, repo, gitDir, writer } = place;
  if (!(await branchHead(gitDir, repository.defaultBranch))) {
    await pushToDefaultBranch(place, "Initial commit", { "README.md": `# ${repository.name}\n` });
  }
  const branch = newBranchName();
  const service = SERVICES[repository.pulls.filter(isTourPull).length] ?? branch.slice(BRANCH_PREFIX.length);
  const title = `Add the ${service} timeout`;
  const content = `${marker(branch)}\n\n/** How long to wait for the ${service}, in seconds. */\nexport const ${service.toUpperCase()}${FIVE_SECONDS}\n`;
  const path = await freshPath(place, `${service.toLowerCase()}-timeout`);
  await writer.push(repo, { branch, message: title, files: { [path]: content } });
  return writer.openPull(repo, { head: branch, title });
}

export async function renameTourFile(place: Place): Promise<string> {
  const { path } = await requireTourFile(place);
  const stem = `${serviceOf(latestTourPull(place.repository)).toLowerCase()}-settings`;
  return renameFile(place, path, await freshPath(place, posix.join(posix.dirname(path), stem)));
}

export async function raiseTimeout(place: Place): Promise<string> {
  const { path, content, saysFive } = await requireTourFile(place);
  if (!saysFive) throw new HttpError(409, `The timeout in ${path} is no longer 5.`);
  const files = { [path]: content.replace(FIVE_SECONDS, "_TIMEOUT = 30;") };
  return pushToDefaultBranch(
    place,
    `Raise the ${serviceOf(latestTourPull(place.repository))} timeout to 30 seconds`,
    files,
  );
}

import { changedFiles } from "../client/changed-files.ts";
import { localGit } from "../client/local-git.ts";
import { ON_DISK, WorkingTree } from "../client/working-tree.ts";
import { findWorkspace } from "../client/workspace.ts";
import { GitReader } from "../git/git-reader.ts";
import { GitError } from "../git/run-git.ts";
import { auditTree, type Finding } from "./audit-findings.ts";
import { printNotice, printResult } from "./output.ts";

const QUIET_MS = 1000;
const PROGRESS_EVERY_MS = 5000;

const SHALLOW =
  "This clone is shallow, so names that were removed before its first commit cannot be found. " +
  "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";

/** Exit code 1 means a finding, so a failure has another. */
function fail(message: string): never {
  printNotice(message);
  process.exit(2);
}

export async function audit(folder: string, { output }: { output: "text" | "json" | "github" }): Promise<void> {
  const workspace = await findWorkspace(folder);
  if (!workspace)
    fail(
      `${folder === "." ? "This folder" : folder} is not in a git checkout, or git cannot read it. Run \`ibid audit\` inside one.`,
    );
  const { root, gitDir, head } = workspace;
  if (!head) fail("This repository has no commit yet, so there is no history to compare with.");
  // In a submodule, git would read paths from the current folder.
  process.chdir(root);

  let progress = "Auditing the instruction files…";
  let timer = setTimeout(function report() {
    printNotice(progress);
    timer = setTimeout(report, PROGRESS_EVERY_MS);
  }, QUIET_MS);
  const [changed, shallow] = await Promise.all([
    changedFiles(root),
    localGit(root, ["rev-parse", "--is-shallow-repository"]),
  ]);
  if (!changed) fail("git could not list the changes in the working tree. Run `git status` to see why.");
  const git = new GitReader(gitDir);
  const disk = new WorkingTree(workspace, changed, git);
  const { findings, fileCount, leftOut } = await auditTree(
    { reader: disk, commit: ON_DISK },
    git,
    head,
    (done, all) => {
      progress = `Auditing the instruction files: ${done} of ${all} done…`;
    },
  ).catch((error) => (error instanceof GitError ? fail(error.message) : Promise.reject(error)));
  clearTimeout(timer);
  disk.close();

  for (const { path, why } of leftOut) printNotice(`${path} was not audited. ${why}`);
  const isShallow = shallow === "true\n";
  if (isShallow && output !== "github") printNotice(SHALLOW);
  const lines =
    output === "github"
      ? [...findings.map(annotation), ...(isShallow ? [`::warning title=ibid audit::${SHALLOW}`] : [])]
      : findings.map((finding) => `${finding.file}:${finding.line}: ${describe(finding)}`);
  process.exitCode = findings.length > 0 ? 1 : 0;
  printResult({ output: output === "json" ? "json" : "text" }, { findings }, [
    ...lines,
    summary(findings.length, fileCount),
  ]);
}

function describe({ name, kind, removedIn, renamedTo }: Finding): string {
  const what = renamedTo ? `renamed to \`${renamedTo}\`` : "removed";
  return `The ${kind} \`${name}\` was ${what} in ${removedIn?.slice(0, 7) ?? "the working tree"}.`;
}

function summary(findings: number, files: number): string {
  const counted = (count: number, noun: string) => `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;
  return files
    ? `${counted(findings, "finding")} in ${counted(files, "instruction file")}.`
    : "There are no instruction files.";
}

/** A workflow command of GitHub Actions. A property ends at a colon or a comma, and a message at a line break. */
function annotation(finding: Finding): string {
  const file = finding.file.replace(/[%\r\n:,]/g, encodeURIComponent);
  const message = describe(finding).replace(/[%\r\n]/g, encodeURIComponent);
  return `::error file=${file},line=${finding.line},title=ibid audit::${message}`;
}

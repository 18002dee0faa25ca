import { locateName } from "../citations/lost-names.ts";
import { findNewName, findRemoval } from "../citations/removal.ts";
import type { Tree } from "../citations/tree.ts";
import type { ClaimedName } from "../domain/citation.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import type { Rule } from "../formats/rules/read-rules.ts";
import type { GitReader } from "../git/git-reader.ts";
import { type InstructionFile, readInstructionFiles } from "../learning/instructions/instruction-files.ts";
import { claimsOfRule, wordsIn } from "../learning/instructions/rule-claims.ts";
import { linesReader } from "../learning/read-file-facts.ts";

export interface Finding {
  file: string;
  line: number;
  name: string;
  kind: "path" | "identifier" | "script" | "target";
  /** Null while the removal is not committed. */
  removedIn: string | null;
  renamedTo?: string;
}

const MAX_FILES = 1000;
/** Most of the time is spent waiting for git. */
const FILES_AT_ONCE = 8;

function kindOf({ kind, path }: ClaimedName): Finding["kind"] {
  if (kind === "defined") return path.endsWith("package.json") ? "script" : "target";
  return kind === "path" ? "path" : "identifier";
}

/** Headings and lead-ins belong to no rule's lines, but they name things too. */
function withTrailsAsRules(file: InstructionFile): InstructionFile {
  const rules: Rule[] = [];
  let end = 0;
  for (const rule of file.rules) {
    const gap = file.lines.slice(end, rule.range.start - 1);
    for (const [depth, text] of rule.trail.entries()) {
      const lines = text.split("\n");
      const start = end + 1 + gap.findLastIndex((line) => line.includes(lines[0] as string));
      const range = { start, end: start + lines.length - 1 };
      if (start > end)
        rules.push({ trail: rule.trail.slice(0, depth), heading: undefined, text, range, isItem: false });
    }
    rules.push(rule);
    end = rule.range.end;
  }
  return { ...file, rules };
}

/** The names in the instruction files of the tree `now` that it has lost. `head` is the commit that it is based on. */
export async function auditTree(
  now: Tree,
  git: GitReader,
  head: string,
  onProgress: (done: number, all: number) => void,
) {
  const paths = (await now.reader.changes(null, now.commit)).map(({ path }) => path);
  const read = await readInstructionFiles(paths, linesReader(now.reader, now.commit, isSensitivePath), MAX_FILES);
  const files = read.files.filter(({ kind }) => kind === "instructions").map(withTrailsAsRules);
  onProgress(0, files.length);
  await git.searchAhead(head, (await Promise.all(files.map(wordsIn))).flat());

  async function removalOf(claim: ClaimedName) {
    if (!claim.since) return { removedIn: null, renamedTo: await findNewName(now, claim, head, now.commit) };
    const { claim: last, before, after } = await findRemoval(git, await git.ancestry(head), claim, claim.since);
    return { removedIn: after, renamedTo: await findNewName(now, last, before, after) };
  }

  const findings: Finding[] = [];
  async function auditFile(file: InstructionFile): Promise<void> {
    for (const rule of file.rules) {
      for (const claim of await claimsOfRule(git, head, file, rule)) {
        if (await locateName(now, claim)) continue;
        const line = rule.range.start + (claim.line ?? 0);
        findings.push({ file: file.path, line, name: claim.name, kind: kindOf(claim), ...(await removalOf(claim)) });
      }
    }
  }

  const queue = files.values();
  let done = 0;
  const workers = Array.from({ length: FILES_AT_ONCE }, async () => {
    for (const file of queue) {
      await auditFile(file);
      onProgress(++done, files.length);
    }
  });
  await Promise.all(workers);
  findings.sort((a, b) => a.file.localeCompare(b.file, "en") || a.line - b.line);
  return { findings, fileCount: files.length, leftOut: read.leftOut };
}

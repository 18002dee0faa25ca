import { inTurn } from "../../base/work.ts";
import type { CodeReader, FileChange } from "../../citations/reader.ts";
import { lineKey } from "../../citations/source.ts";
import { pathKey, pathKeysOfChanges, pullKey } from "../../citations/watch-keys.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { PullReport } from "../../domain/check-report.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { GlobSet } from "../../text/glob/glob-set.ts";
import { approvalCommand } from "../commands/replies.ts";
import type { Context } from "../context.ts";
import { type Fact, findFacts, liveFactsOf } from "../facts/fact.ts";
import { listedFact } from "../facts/text-on-github.ts";
import type { Repository } from "../repositories/repository.ts";
import type { Comparison } from "./judge-fact.ts";

/** More than are listed, since some may be withheld at the head. */
const MAX_GLOB_MATCHES = 200;
/** Enough for ordinary globs against tens of thousands of changed files. */
const STEPS_PER_FACT = 2_000_000;
const MAX_FILES_READ = 500;
/** Shorter lines, such as a closing brace, are in every file. */
const TELLING_LINE_LENGTH = 8;
const MAX_SUGGESTIONS = 20;

/** The ids of the most useful facts whose globs match a changed file. */
export async function factsMatchingGlobs(
  context: Context,
  repository: Repository,
  changes: FileChange[],
): Promise<string[]> {
  const facts = await context.db.memory.findMany({
    where: { ...liveFactsOf(context, repository), state: "active", globs: { isEmpty: false } },
    select: { id: true, globs: true },
    orderBy: [{ usefulness: "desc" }, { id: "desc" }],
  });
  const paths = changes.map(({ path }) => path);
  const joined = paths.join("\n");
  const answers = new Map<string, boolean>();
  const matches = (globs: string[]) => {
    const key = globs.join("\0");
    const answer = answers.get(key) ?? new GlobSet(globs).matchesAny(paths, joined, { steps: STEPS_PER_FACT });
    answers.set(key, answer);
    return answer;
  };
  const ids: string[] = [];
  for (const { id, globs } of facts) {
    if (await inTurn(() => matches(globs))) ids.push(id);
    if (ids.length === MAX_GLOB_MATCHES) break;
  }
  return ids;
}

/**
 * Watch keys name a fact's files at its anchor and on the default branch. At the merge base its code may be in another
 * file, as in stacked pull requests with a rename. Returns the keys of the default branch's files that may hold the
 * code of the changed files.
 */
export async function keysOfMovedCode(comparison: Comparison, defaultHead: string | null): Promise<string[]> {
  const { reader, base, touched } = comparison;
  const drift = defaultHead ? await reader.changes(defaultHead, base) : [];
  const arrivals = drift.filter(({ path, after }) => after && touched.has(pathKey(path)));
  if (arrivals.length === 0) return [];
  if (drift.length > MAX_FILES_READ) return pathKeysOfChanges(drift);
  const arrived = new Set<string>();
  for (const { before, after } of arrivals)
    for (const line of await linesOnlyIn(reader, after, before)) arrived.add(line);
  const sources: FileChange[] = [];
  for (const change of drift) {
    const { before, after } = change;
    if (!after || (await linesOnlyIn(reader, before, after)).some((line) => arrived.has(line))) sources.push(change);
  }
  return pathKeysOfChanges(sources);
}

async function linesOnlyIn(reader: CodeReader, blobId: string | null, otherId: string | null): Promise<string[]> {
  const linesOf = async (id: string | null) => {
    const file = id && (await reader.text(id));
    return file && typeof file !== "string" ? file.lines : [];
  };
  const lines = await linesOf(blobId);
  const otherLines = await linesOf(otherId);
  const other = await inTurn(() => new Set(otherLines));
  const own = await inTurn(() => lines.filter((line) => !other.has(line)).map(lineKey));
  return own.filter((key) => key.length >= TELLING_LINE_LENGTH);
}

/** Suggestions from this pull request, and suggested groups of files of which it changes only some. */
export async function suggestionsOn(
  context: Context,
  repository: Repository,
  { pullNumber, touched }: Comparison,
): Promise<PullReport["suggested"]> {
  const oldest = { take: MAX_SUGGESTIONS, orderBy: [{ createdAt: "asc" as const }, { id: "asc" as const }] };
  const find = (where: Prisma.MemoryWhereInput) =>
    findFacts(context, repository, { state: "suggested", ...where }, oldest);
  const listed = (fact: Fact, leftAlone: string[]) => ({
    ...listedFact(context, repository, fact),
    leftAlone,
    command: approvalCommand(fact),
  });
  const fromThisPull = { some: { repositoryId: repository.id, pullNumber } };
  const own = await find({
    OR: [{ reviewComments: fromThisPull }, { commands: fromThisPull }, { watchKeys: { has: pullKey(pullNumber) } }],
  });
  const groups = (await find({ learnedFact: { repositoryId: repository.id, kind: "history" } })).flatMap((fact) => {
    const paths = fact.placements.flatMap((placement) => placement?.path ?? []);
    if (paths.some((path) => isSensitiveFile(path, repository.account.sensitivePaths))) return [];
    const leftAlone = paths.filter((path) => !touched.has(pathKey(path)));
    return leftAlone.length > 0 && leftAlone.length < paths.length ? listed(fact, leftAlone) : [];
  });
  return [...own.map((fact) => listed(fact, [])), ...groups];
}

import { pathKey, pullKey } from "../../citations/watch-keys.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { PullReport } from "../../domain/check-report.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { approvalCommand } from "../commands/replies.ts";
import type { Context } from "../context.ts";
import { type Fact, findFacts } from "../facts/fact.ts";
import { listedFact } from "../facts/text-on-github.ts";
import type { Repository } from "../repositories/repository.ts";
import type { Comparison } from "./judge-fact.ts";

const MAX_LISTED = 20;

/** Suggestions from this pull request, and suggested groups of files of which it changes only some. */
export async function suggestionsOn(
  context: Context,
  repository: Repository,
  { pullNumber, touched }: Comparison,
): Promise<PullReport["suggested"]> {
  const oldest = { take: MAX_LISTED, orderBy: [{ createdAt: "asc" as const }, { id: "asc" as const }] };
  const find = (where: Prisma.MemoryWhereInput) =>
    findFacts(context, repository, { state: "suggested", ...where }, oldest);
  const listed = (fact: Fact, leftAlone: string[]) => ({
    ...listedFact(context, repository, fact),
    leftAlone,
    command: approvalCommand(fact),
  });
  const taughtHere = { some: { repositoryId: repository.id, pullNumber } };
  const own = await find({
    OR: [{ reviewComments: taughtHere }, { commands: taughtHere }, { watchKeys: { has: pullKey(pullNumber) } }],
  });
  const groups = (await find({ learnedFact: { repositoryId: repository.id, kind: "history" } })).flatMap((fact) => {
    const paths = fact.placements.flatMap((placement) => placement?.path ?? []);
    if (paths.some((path) => isSensitiveFile(path, repository.account.sensitivePaths))) return [];
    const leftAlone = paths.filter((path) => !touched.has(pathKey(path)));
    return leftAlone.length > 0 && leftAlone.length < paths.length ? listed(fact, leftAlone) : [];
  });
  return [...own.map((fact) => listed(fact, [])), ...groups];
}

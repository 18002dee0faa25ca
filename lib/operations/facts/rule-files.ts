import { rottenLinesOf } from "../../citations/rotten-lines.ts";
import { verifyFact } from "../../citations/verify.ts";
import { countRulesByFile, rankFacts, type VerdictView } from "../../db/fact-queries.ts";
import type { Verdict } from "../../domain/citation.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import type { LeftOut } from "../../domain/learning.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { readerOf } from "../repositories/resolve-ref.ts";
import { factsById } from "./fact.ts";

const MAX_STALE_RULES = 50;

export type RuleFiles = Awaited<ReturnType<typeof describeRuleFiles>>;

/** The files that rules were learned from, their lines that name what is gone, and what was left out. */
export async function describeRuleFiles(
  context: Context,
  repository: Repository,
  view: VerdictView,
  commit: string | null,
) {
  const isShown = (path: string) => !isSensitiveFile(path, repository.account.sensitivePaths);
  const counts = new Map<string, Partial<Record<Verdict, number>>>();
  for (const { file, verdict, count } of await countRulesByFile(context.db, view)) {
    if (isShown(file)) counts.set(file, { ...counts.get(file), [verdict]: count });
  }
  const ids: string[] = [];
  for (const [file, { stale }] of counts) {
    const take = MAX_STALE_RULES - ids.length;
    const ranked =
      stale && take > 0
        ? await rankFacts(context.db, view, { state: "active", verdicts: ["stale"], file }, { take })
        : [];
    ids.push(...ranked.map(({ id }) => id).filter((id) => !ids.includes(id)));
  }
  const reader = readerOf(context, repository);
  const toFix = [];
  for (const fact of await factsById(context, repository, ids)) {
    const rotten = await rottenLinesOf(reader, await verifyFact(reader, fact, commit));
    toFix.push(
      ...rotten
        .filter(({ paths }) => paths.every(isShown))
        .map(({ path, line, reason }) => ({ id: fact.id, path, line, reason })),
    );
  }
  const reading = await context.db.reading.findUnique({
    where: { repositoryId: repository.id },
    select: { leftOut: true },
  });
  return {
    files: [...counts].map(([path, byVerdict]) => ({ path, counts: byVerdict })),
    toFix: toFix.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line),
    leftOut: ((reading?.leftOut ?? []) as LeftOut[]).filter(({ path }) => isShown(path)),
  };
}

import { isUnchanged } from "../../domain/citation.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { LEARNER } from "../../domain/learning.ts";
import type { Context } from "../context.ts";
import { type Fact, factById, findFacts } from "../facts/fact.ts";
import { claimStatement, retryOnConflict, updateFact, writeFacts } from "../facts/write-facts.ts";
import { keepWording } from "../memories/memory-row.ts";
import { recordActivity } from "../memories/record-activity.ts";
import type { Repository } from "../repositories/repository.ts";
import { groupStatement, pairKeysOf } from "./learn-from-history.ts";
import { guardedRequest, isRead, keyOf } from "./learned-fact.ts";

/** A fact about files that change together names them, so it is reworded when one moves on the default branch. */
export async function followRenames(context: Context, repository: Repository, head: string): Promise<void> {
  const learnedFact = { repositoryId: repository.id, kind: "history" } as const;
  for (const { id } of (await findFacts(context, repository, { learnedFact })).filter(renamedPaths)) {
    await retryOnConflict(context, repository, id, async () => {
      const fact = await factById(context, repository, id);
      const paths = fact && renamedPaths(fact);
      // The new wording would give away the name of a sensitive file.
      if (paths?.some((path) => isSensitiveFile(path, repository.account.sensitivePaths, "file"))) return;
      const request = paths && (await guardedRequest("history", { fact: groupStatement(paths) }));
      if (!fact || !paths || !request) return;
      await writeFacts(context, repository.id, async ({ tx, recheck }) => {
        if (await claimStatement(context, tx, repository.id, keyOf(request))) return;
        const reworded = await updateFact(tx, fact, { text: request.fact, statementKey: keyOf(request) });
        await keepWording(context, tx, fact, request.fact, LEARNER);
        await tx.learnedFact.updateMany({ where: { memoryId: id }, data: { keys: { push: pairKeysOf({ paths }) } } });
        await recordActivity(context, tx, fact, { cause: "renamed", commit: head });
        await recheck([reworded]);
      });
    });
  }
}

/** Where its files are now, if Ibid's wording names others. */
function renamedPaths({ writtenBy, text, citations, placements }: Fact): string[] | null {
  const own = placements.filter((_, index) => isRead(citations[index]));
  const paths = own.flatMap((placement) => (placement && isUnchanged(placement.status) ? placement.path : [])).sort();
  const isWhole = writtenBy === LEARNER && paths.length === own.length && paths.length > 1;
  return isWhole && groupStatement(paths) !== text ? paths : null;
}

import { carryLandings } from "../../citations/landings.ts";
import { watchKeysOfPush } from "../../citations/watch-keys.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { VERIFIER_VERSION } from "../../domain/citation.ts";
import type { GitReader } from "../../git/git-reader.ts";
import type { Context } from "../context.ts";
import { recordVerdictChange } from "../memories/record-activity.ts";
import { isVerifiedAt, loadRepository, type Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { factBatches } from "./fact.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { writeFacts } from "./write-facts.ts";

const everyCodeFact = { watchKeys: { isEmpty: false } };

/** The facts whose verdict can differ between two commits. */
export async function affectedBetween(
  reader: GitReader,
  from: string | null,
  to: string,
): Promise<Prisma.MemoryWhereInput> {
  if (!from || !(await reader.has(from))) return everyCodeFact;
  const keys = await watchKeysOfPush(reader, await reader.changes(from, to)).catch(() => null);
  return keys ? { watchKeys: { hasSome: keys } } : everyCodeFact;
}

/**
 * Brings the stored verdicts to the default branch's head, and returns the commit that they now belong to. Affected
 * facts are marked as due in the same transaction that moves that commit, so a crash halfway loses none of them.
 */
export function refreshVerdicts(context: Context, repository: Repository): Promise<string | null> {
  return context.oneAtATime(`verdicts ${repository.id}`, async () => {
    const head = await advanceToHead(context, repository);
    if (head) await verifyDueFacts(context, repository, head);
    return head;
  });
}

async function advanceToHead(context: Context, stale: Repository): Promise<string | null> {
  for (;;) {
    const repository = await loadRepository(context, { id: stale.id });
    const head = repository && (await findCommit(context, repository));
    if (!repository || !head) return null;
    const { id, verifiedCommit: last, defaultBranch } = repository;
    const isSameBranch = repository.verifiedBranch === defaultBranch;
    if (isVerifiedAt(repository, head) && isSameBranch) return head;
    const reader = readerOf(context, repository);
    const affected =
      last && isVerifiedAt(repository, last) && (await reader.descendsFrom(head, last))
        ? await affectedBetween(reader, last, head)
        : everyCodeFact;
    // The default branch has changed, so the stored landings do not apply.
    const marks = { verdictDue: true, verification: isSameBranch ? undefined : ("unknown" as const) };
    const advanced = await writeFacts(context, id, async ({ tx, verifiedCommit }) => {
      // Another server has advanced the commit already, perhaps further.
      if (verifiedCommit !== last) return false;
      await tx.repository.update({
        where: { id },
        data: { verifiedCommit: head, verifiedBranch: defaultBranch, verifierVersion: VERIFIER_VERSION },
      });
      await tx.memory.updateMany({ where: { repositoryId: id, ...affected }, data: marks });
      return true;
    });
    if (advanced) return head;
  }
}

async function verifyDueFacts(context: Context, repository: Repository, head: string): Promise<void> {
  const reader = readerOf(context, repository);
  for await (const facts of factBatches(context, repository, { verdictDue: true })) {
    const verdicts = await Promise.all(
      facts.map(async (fact) => {
        // The stored placements are from earlier on this branch, whose history may since have been rewritten.
        const citations =
          fact.verification === "unknown" ? fact.citations : await carryLandings(reader, fact, head, fact);
        return { fact, columns: await prepareVerdict(reader, { ...fact, citations }, head) };
      }),
    );
    await writeFacts(context, repository.id, async (write) => {
      if (write.verifiedCommit !== head) return;
      for (const { fact, columns } of verdicts) {
        // A fact that was edited meanwhile got its verdict from that edit.
        const where = { id: fact.id, version: fact.version };
        const judged = columns(write);
        const { count } = await write.tx.memory.updateMany({ where, data: { ...judged, version: { increment: 1 } } });
        if (count > 0) await recordVerdictChange(context, write.tx, fact, judged, head);
      }
    });
  }
}

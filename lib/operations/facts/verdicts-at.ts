import { verifyFact } from "../../citations/verify.ts";
import type { VerdictView } from "../../db/fact-queries.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { isWithheld } from "../../domain/citation.ts";
import { unlessUnavailable } from "../../github/failures.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { type Revision, readerOf } from "../repositories/resolve-ref.ts";
import { factBatches } from "./fact.ts";
import { affectedBetween, refreshVerdicts } from "./refresh-verdicts.ts";

/** All of a repository's verdicts at one commit: the stored ones, and the few that differ there. */
export async function verdictsAt(context: Context, repository: Repository, revision: Revision): Promise<VerdictView> {
  const { commit, unreadable } = revision;
  const view: VerdictView = { repositoryId: repository.id, now: context.clock.now(), unreadable, differences: [] };
  if (!commit) return view;
  const head = (await unlessUnavailable(refreshVerdicts(context, repository))) ?? null;
  if (commit === head) return view;

  const reader = readerOf(context, repository);
  // These verdicts depend on the commit's ancestry, and not only on its files.
  const historyBound: Prisma.MemoryWhereInput = { verification: { notIn: ["verified", "unanchored"] } };
  const where = { OR: [await affectedBetween(reader, head, commit), historyBound] };
  for await (const facts of factBatches(context, repository, where)) {
    for (const fact of facts) {
      const { verdict } = await verifyFact(reader, fact, commit);
      if (verdict === fact.verification) continue;
      view.differences.push({ id: fact.id, verdict, withheld: isWithheld(verdict, fact.withheld) });
    }
  }
  return view;
}

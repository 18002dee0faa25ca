import { isDeepStrictEqual } from "node:util";
import type { Prisma } from "../../db/generated/client.ts";
import type { Citation } from "../../domain/citation.ts";
import type { Context } from "../context.ts";
import { recordVerdictChange } from "../memories/record-activity.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { type Fact, factBatches, factById } from "./fact.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { retryOnConflict, updateFact, writeFacts } from "./write-facts.ts";

/** Updates anchors automatically. It is not an edit or a vote, so it changes no expiry and writes no audit entry. */
export async function reviseCitations(
  context: Context,
  repository: Repository,
  where: Prisma.MemoryWhereInput,
  revise: (fact: Fact) => Promise<Citation[]>,
): Promise<void> {
  for await (const batch of factBatches(context, repository, where)) {
    for (const listed of batch) {
      let attempts = 0;
      await retryOnConflict(context, repository, listed.id, async () => {
        const fact = attempts++ === 0 ? listed : await factById(context, repository, listed.id);
        if (!fact) return;
        const citations = await revise(fact);
        if (isDeepStrictEqual(citations, fact.citations)) return;
        const head = await findCommit(context, repository);
        const columns = await prepareVerdict(readerOf(context, repository), { ...fact, citations }, head);
        await writeFacts(context, repository.id, async (write) => {
          await recordVerdictChange(context, write.tx, fact, await updateFact(write.tx, fact, columns(write)), head);
        });
      });
    }
  }
}

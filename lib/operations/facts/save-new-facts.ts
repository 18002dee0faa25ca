import { inTurn } from "../../base/work.ts";
import { searchNamesAhead } from "../../citations/claims.ts";
import { withFirstDoubt } from "../../citations/unsupported.ts";
import type { Citation } from "../../domain/citation.ts";
import type { StoreRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import type { Context } from "../context.ts";
import type { InSameTransaction, Stored } from "../memories/memory-row.ts";
import type { Access } from "../repositories/open-repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { termsFor } from "./approval.ts";
import { createFacts } from "./create-fact.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { deleteFactRows, versionConflict, writeFacts } from "./write-facts.ts";

export interface NewStatement {
  request: StoreRequest;
  citations: Citation[];
  inSameTransaction: InSameTransaction<Stored>;
}

/**
 * What `saveStatement` does for a new statement that replaces nothing, for many in one transaction. If one of them is
 * not new, or does not fit, it throws and stores none.
 */
export async function saveNewFacts(context: Context, access: Access, statements: NewStatement[]): Promise<Stored[]> {
  const { repository } = access;
  const terms = await termsFor(context, access);
  const reader = readerOf(context, repository);
  const head = await findCommit(context, repository);
  const cited = statements.map(({ request, citations }) => ({ text: request.fact, citations }));
  await searchNamesAhead(reader, cited);
  const verified: { request: StoreRequest; key: string; verdict: Awaited<ReturnType<typeof prepareVerdict>> }[] = [];
  for (const { request, citations } of statements) {
    const text = request.fact;
    const claimed = await inTurn(() => withFirstDoubt(reader, { text, citations }));
    const verdict = await prepareVerdict(reader, { text, citations: claimed }, head);
    verified.push({ request, key: statementKey(text, request.paths ?? []), verdict });
  }
  return writeFacts(context, repository.id, async (write) => {
    const { tx } = write;
    const same = { repositoryId: repository.id, statementKey: { in: verified.map(({ key }) => key) } };
    const taken = await tx.memory.count({ where: same });
    const expired = { ...same, expiresAt: { lte: context.clock.now() } };
    if (taken > 0 && (await deleteFactRows(tx, repository.id, expired)).length < taken) throw versionConflict();
    const facts = verified.map(({ request, key, verdict }) => {
      const state = request.suggested ? "suggested" : terms.state;
      return { request, columns: { ...terms, state, ...verdict(write), statementKey: key } };
    });
    const created = await createFacts(context, access, write, facts);
    await write.recheck(created);
    const stored = created.map((memory): Stored => ({ outcome: "created", memory }));
    for (const [index, each] of stored.entries()) await statements[index]?.inSameTransaction(tx, each);
    return stored;
  });
}

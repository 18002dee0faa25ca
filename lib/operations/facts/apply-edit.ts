import { IbidError } from "../../base/errors.ts";
import { liveIds } from "../../db/replacement-queries.ts";
import { shortId } from "../../domain/memory.ts";
import type { MemoryEdit } from "../../domain/memory-edit.ts";
import type { Context } from "../context.ts";
import { editedColumns } from "../memories/edits.ts";
import { keepWording, withAuthor } from "../memories/memory-row.ts";
import { linkReplaced } from "../memories/replacements.ts";
import { retireStatements } from "../memories/retired-statements.ts";
import type { Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";
import { prepareEarlierWording } from "./earlier-wordings.ts";
import type { Fact } from "./fact.ts";
import { prepareVerdict } from "./stored-verdict.ts";
import { claimStatement, deleteFactRows, updateFact, type Write } from "./write-facts.ts";

export function alreadySaid(holderId: string): IbidError {
  return new IbidError(
    "invalid_request",
    `Another fact already says this: search for ${shortId(holderId)} to see it. Delete one of the two instead.`,
  );
}

/** Reads the code, and returns the step that puts the edit into effect under the repository's lock. */
export async function prepareEdit(context: Context, repository: Repository, fact: Fact, edit: MemoryEdit) {
  const { id } = fact;
  const columns = editedColumns(fact, edit);
  const { text, citations, statementKey } = columns;
  const head = await findCommit(context, repository);
  const verdict = await prepareVerdict(readerOf(context, repository), { ...fact, text, citations }, head);
  const isCorrection = edit.isCorrection && statementKey !== fact.statementKey;
  const keepEarlierWording = isCorrection ? await prepareEarlierWording(context, repository, fact) : null;

  return async (write: Write): Promise<Fact> => {
    const { tx, holder } = write;
    const holderId = await claimStatement(context, tx, repository.id, statementKey);
    if (holderId && holderId !== id) {
      // A fact that returns to an earlier wording takes that copy's place.
      const absorbed = await deleteFactRows(tx, repository.id, { id: holderId, earlierWordingOf: id });
      if (absorbed.length === 0) throw alreadySaid(holderId);
      await write.recheck(absorbed);
    }
    await updateFact(tx, fact, { ...columns, ...verdict(write) });
    const { replacesIds } = edit.changes;
    if (replacesIds) {
      const copies = await tx.memory.findMany({ where: { earlierWordingOf: id }, select: { id: true } });
      const ids = await liveIds(tx, holder, [...replacesIds, ...copies.map((copy) => copy.id)], context.clock.now());
      await linkReplaced(context, tx, holder, id, ids, true);
    }
    await keepEarlierWording?.(write, edit.login);
    if (statementKey !== fact.statementKey) await retireStatements(context, tx, [fact]);
    await keepWording(context, tx, fact, text, edit.login);
    const edited = (await tx.memory.findUniqueOrThrow({ where: { id }, include: withAuthor })) as Fact;
    await write.recheck([fact, edited]);
    return edited;
  };
}

import type { Tx } from "../../db/database.ts";
import type { Actor } from "../../domain/access.ts";
import type { Carried } from "../../formats/carried.ts";

/** Restores the export's fields that a store does not take, in the new memory's transaction. */
export async function restoreHistory(
  tx: Tx,
  importer: Actor,
  memoryId: string,
  {
    wordings,
    isHidden,
    earlierWordingIds,
  }: { wordings: Carried["wordings"]; isHidden: boolean; earlierWordingIds: string[] },
): Promise<void> {
  if (isHidden) await tx.memory.update({ where: { id: memoryId }, data: { state: "hidden" }, select: { id: true } });
  if (earlierWordingIds.length > 0)
    await tx.memory.updateMany({ where: { id: { in: earlierWordingIds } }, data: { earlierWordingOf: memoryId } });
  const data = wordings.map(({ text, replacedBy, replacedAt }) => ({
    memoryId,
    text,
    replacedBy: replacedBy === importer.login ? replacedBy : markedAsImported(replacedBy),
    replacedAt: new Date(replacedAt),
  }));
  if (data.length > 0) await tx.wording.createMany({ data });
}

/** The editor's name comes from the file and is unverified, so it is marked. */
function markedAsImported(login: string): string {
  const name = login.replace(/ \(imported\)$/, "");
  return `${name.slice(0, 100).toWellFormed()} (imported)`;
}

import type { Tx } from "../../db/database.ts";
import type { Actor } from "../../domain/access.ts";
import type { Carried } from "../../formats/carried.ts";

/** What an export carries and a store has no field for. It commits with the new memory. */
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

/** Only the file says that someone else made this edit. */
function markedAsImported(login: string): string {
  const name = login.replace(/ \(imported\)$/, "");
  return `${name.slice(0, 100).toWellFormed()} (imported)`;
}

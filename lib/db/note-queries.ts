import type { Tx } from "./database.ts";

/** Call it before a write that needs approval, so that new sessions still get the approved version. */
export async function keepApprovedVersions(tx: Tx, notes: { id: string }[]): Promise<void> {
  const ids = notes.map(({ id }) => id);
  await tx.$executeRaw`
    UPDATE "Note" SET "approvedPath" = path, "approvedText" = text WHERE id = ANY(${ids}::text[]) AND NOT waiting`;
}

/** Leaves out a note that has never been approved. */
export function approvedTexts(tx: Tx, ids: string[]) {
  return tx.$queryRaw<{ id: string; text: string }[]>`
    SELECT id, coalesce("approvedText", text) AS text FROM "Note"
    WHERE id = ANY(${ids}::text[]) AND (NOT waiting OR "approvedText" IS NOT NULL)`;
}

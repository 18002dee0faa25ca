import { IbidError } from "../../base/errors.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { type Download, downloadOf, toJsonLines } from "../download.ts";
import { presentOwned, withOwners } from "../preferences/present-owned.ts";
import type { Scope } from "../repositories/open-scope.ts";
import { countLeft, gatheredIds, kindOf, openExport } from "./export.ts";
import { recordOf } from "./export-record.ts";

export async function downloadExport(context: Context, actor: Actor, id: string): Promise<Download> {
  const { row, scope, contents } = await openExport(context, actor, id);
  if (row.state !== "ready") {
    const detail = row.state === "running" ? "is still running. Wait until it is ready." : "failed. Request another.";
    throw new IbidError("conflict", `This export ${detail}`);
  }
  const kind = kindOf(row);
  const left = await countLeft(context, id, contents);
  if (left === 0 && row.done > 0) {
    throw new IbidError(
      "conflict",
      `Nothing is left of this export. Its ${kind} (${row.done}) have since been deleted, have expired or have moved to another owner.`,
    );
  }
  const details = { kind };
  await audit(context, context.db, actor, { action: "export.downloaded", targets: [id], details, place: scope.place });
  // A browser shows only the file's name, so that says what is missing too.
  const extent = left === 0 ? ["empty"] : left < row.done ? [`${left}-of-${row.done}`] : [];
  const day = row.createdAt.toISOString().slice(0, 10);
  const fileName = [scope.name.replace(/[^\w.-]/g, "-"), kind, day, ...extent].join("-");
  const { headers, body } = downloadOf(fileName, lines(context, scope, id, contents));
  return { headers: { ...headers, "ibid-export-total": `${left}`, "ibid-export-done": `${row.done}` }, body };
}

/** Memories that were deleted, expired or left the scope since the job ran are left out. */
async function* lines(context: Context, scope: Scope, exportId: string, contents: Prisma.MemoryWhereInput) {
  for await (const ids of gatheredIds(context, exportId, 1)) {
    const rows = await context.db.memory.findMany({
      where: { AND: [{ id: { in: ids } }, contents] },
      include: { ...withOwners, wordings: { orderBy: { id: "asc" } } },
      orderBy: { id: "asc" },
    });
    const owned = await presentOwned(context, scope, rows);
    const records = owned.map((memory, index) => recordOf(context, scope.actor, memory, rows[index]?.wordings ?? []));
    if (records.length > 0) yield toJsonLines(records);
  }
}

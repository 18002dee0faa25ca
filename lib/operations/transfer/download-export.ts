import { IbidError } from "../../base/errors.ts";
import type { Prisma, Wording } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import type { CitationView } from "../../domain/memory.ts";
import { requiredReason } from "../../domain/required-reason.ts";
import { maskSecret } from "../../domain/stored-secrets.ts";
import { audit } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { type Download, downloadOf, toJsonLines } from "../download.ts";
import { maySeeAnchor } from "../facts/present-fact.ts";
import { type Owned, presentOwned, withOwners } from "../preferences/present-owned.ts";
import type { Scope } from "../repositories/open-scope.ts";
import { countLeft, gatheredIds, kindOf, openExport } from "./export.ts";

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
  const details = { kind, user: row.authorLogin ?? undefined };
  await audit(context, context.db, actor, { action: "export.downloaded", targets: [id], details, place: scope.place });
  // A browser shows only the file's name, so that says what is missing too.
  const extent = left === 0 ? ["empty"] : left < row.done ? [`${left}-of-${row.done}`] : [];
  const day = row.createdAt.toISOString().slice(0, 10);
  const whose = row.authorLogin ? ["of", row.authorLogin] : [];
  const fileName = [scope.name, kind, ...whose, day, ...extent].join("-").replace(/[^\w.-]/g, "-");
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

/** One line of an export, in Copilot Memory's import format. What that format has no field for is under `ibid`. */
function recordOf(context: Context, viewer: Actor, { view, row }: Owned, wordings: Wording[]) {
  const [owner, name] = view.repository?.split("/") ?? [];
  const { id, state, paths, verification, author, source, billingEntity, createdAt, expiresAt } = view;
  // A preference has earlier wordings only from an old release or an import, and they are its person's alone.
  const shownWordings = owner || row.authorId === viewer.userId ? wordings : [];
  return {
    type: "memory",
    version: 1,
    externalId: id,
    scope: owner
      ? { type: "repository", repository: { host: new URL(context.githubUrl).host, owner, name } }
      : { type: "user" },
    subject: view.subject,
    fact: view.fact,
    reason: requiredReason(view.reason),
    citations: view.citations.map(plainCitation),
    ibid: {
      state,
      paths,
      verification,
      withheld: row.withheld,
      author,
      authorId: row.authorId === null ? null : Number(row.authorId),
      source,
      billingEntity,
      createdAt,
      expiresAt,
      replacesIds: row.replacesIds,
      earlierWordingOf: view.earlierWordingOf,
      saidInRepository: row.origins.length > 0 || undefined,
      citationStatuses: view.citations.map((citation) => (citation.type === "file" ? citation.status : null)),
      citations: row.citations.map((citation) => anchoredCitation(citation, viewer)),
      wordings: shownWordings.map(({ text, replacedBy, replacedAt }) => ({
        text: maskSecret(text),
        replacedBy,
        replacedAt,
      })),
    },
  };
}

function plainCitation(citation: CitationView) {
  if (citation.type === "text") return { type: citation.type, text: citation.text };
  const { type, path, lineStart, lineEnd } = citation;
  return { type, path, lineStart, lineEnd };
}

/** Null where all that it has is someone else's unpushed code, or lines of a sensitive file. */
function anchoredCitation(citation: Citation, viewer: Actor) {
  if (citation.type === "text") return citation;
  const { type, batch, note, pullNumber, unsupportedAt } = citation;
  const whole = citation.anchors.filter(({ kind, excerpt }) => kind !== "lines" || excerpt);
  // An import works the claims out again.
  const anchors = whole
    .filter((anchor) => maySeeAnchor(citation, anchor, viewer))
    .map(({ claims: _claims, unsupported: _unsupported, absent, ...anchor }) => ({
      ...anchor,
      absent: absent?.filter(({ path }) => path),
    }));
  return anchors.length > 0
    ? { type, batch, note, pullNumber, unsupportedAt, answers: citation.answers, anchors }
    : null;
}

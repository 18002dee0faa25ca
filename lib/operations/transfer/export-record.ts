import type { Wording } from "../../db/generated/client.ts";
import type { Actor } from "../../domain/access.ts";
import type { Citation } from "../../domain/citation.ts";
import type { CitationView } from "../../domain/memory.ts";
import { maskSecret } from "../../domain/stored-secrets.ts";
import type { Context } from "../context.ts";
import { maySeeAnchor } from "../facts/present-fact.ts";
import type { Owned } from "../preferences/present-owned.ts";

/** One line of an export, in Copilot Memory's import format. What that format has no field for is under `ibid`. */
export function recordOf(context: Context, viewer: Actor, { view, row }: Owned, wordings: Wording[]) {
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
    reason: view.reason,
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
  const anchors = whole.filter((anchor) => maySeeAnchor(citation, anchor, viewer));
  return anchors.length > 0 ? { type, batch, note, pullNumber, unsupportedAt, anchors } : null;
}

import { sha256 } from "../../base/keyring.ts";
import { verifyFact } from "../../citations/verify.ts";
import type { Actor } from "../../domain/access.ts";
import type { Anchor, CodeCitation, Placement, Verification } from "../../domain/citation.ts";
import type { CitationView, MemoryView } from "../../domain/memory.ts";
import type { Context } from "../context.ts";
import type { Access } from "../repositories/open-repository.ts";
import { pageUrlOf } from "../repositories/repository.ts";
import { type Revision, readerOf } from "../repositories/resolve-ref.ts";
import type { Fact } from "./fact.ts";

/** Verifies the fact at the commit asked: no answer rests on a stored verdict. */
export async function viewFact(context: Context, access: Access, fact: Fact, revision: Revision): Promise<MemoryView> {
  const verification = await verifyFact(readerOf(context, access.repository), fact, revision.commit);
  return presentFact(context, access, fact, revision.unreadable ? lastKnownPlaces(fact) : verification);
}

function lastKnownPlaces(fact: Fact): Verification {
  return {
    verdict: fact.verification === "unanchored" ? "unanchored" : "unknown",
    placements: fact.placements.map((placement) => placement && { ...placement, status: "unknown" }),
  };
}

export function presentFact(context: Context, access: Access, fact: Fact, verification: Verification): MemoryView {
  const { account } = access.repository;
  return {
    id: fact.id,
    scope: fact.scope,
    state: fact.state,
    subject: fact.subject,
    fact: fact.text,
    reason: fact.reason,
    paths: fact.globs,
    verification: verification.verdict,
    citations: fact.citations.map((citation, index) =>
      citation.type === "text"
        ? citation
        : presentCitation(citation, verification.placements[index] as Placement, access.actor),
    ),
    author: fact.author?.login ?? null,
    source: {
      agent: fact.sourceAgent ?? undefined,
      model: fact.sourceModel ?? undefined,
      url: fact.sourceUrl ?? undefined,
    },
    billingEntity: { type: account.type, login: account.login },
    createdAt: fact.createdAt.toISOString(),
    expiresAt: fact.expiresAt.toISOString(),
    url: pageUrlOf(context, access.repository, fact.id),
    revision: revisionOf(fact),
  };
}

/** Of what people can edit, and not of the anchors, which Ibid keeps up by itself. */
export function revisionOf({ text, subject, reason, globs, citations }: Fact): string {
  const cited = citations.map((citation) => (citation.type === "text" ? citation.text : citation.anchors[0]?.path));
  return sha256(JSON.stringify([text, subject, reason, globs, cited])).slice(0, 12);
}

function presentCitation(citation: CodeCitation, placement: Placement, actor: Actor): CitationView {
  const anchor = citation.anchors[placement.anchorIndex] as Anchor;
  return {
    type: "file",
    path: placement.path,
    lineStart: placement.range?.start,
    lineEnd: placement.range?.end,
    status: placement.status,
    landed: placement.landed,
    note: citation.note,
    snippet:
      anchor.commit === null && maySeeAnchor(citation, anchor, actor) ? anchor.excerpt?.lines.join("\n") : undefined,
  };
}

/** Code that was never pushed is its author's alone. */
export function maySeeAnchor(citation: CodeCitation, anchor: Anchor, actor: Actor): boolean {
  return anchor.commit !== null || citation.snippetAuthorId === `${actor.userId}`;
}

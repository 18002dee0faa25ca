import { verifyFact } from "../../citations/verify.ts";
import { type Actor, voterOf } from "../../domain/access.ts";
import type { Anchor, CodeCitation, Placement, Verification } from "../../domain/citation.ts";
import type { CitationView, EntityName, MemoryView } from "../../domain/memory.ts";
import type { Context } from "../context.ts";
import { billingEntityOf, describeMemory } from "../memories/memory-row.ts";
import type { Access } from "../repositories/open-repository.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { type Revision, readerOf } from "../repositories/resolve-ref.ts";
import type { Fact } from "./fact.ts";

/** Verifies the fact at the commit asked: no answer rests on a stored verdict. */
export async function viewFact(context: Context, access: Access, fact: Fact, revision: Revision): Promise<MemoryView> {
  const found = await verifyFact(readerOf(context, access.repository), fact, revision.commit);
  return presentFact(context, access, fact, revision.unreadable ? lastKnownPlaces(fact) : found);
}

export async function presentFact(
  context: Context,
  { actor, repository }: Access,
  fact: Fact,
  { verdict, placements }: Verification,
): Promise<MemoryView> {
  return describeMemory(fact, {
    verification: verdict,
    citations: presentCitations(fact, placements, actor),
    billingEntity: await sponsorOf(context, repository, fact),
    url: pageUrlOf(context, repository, fact.id),
  });
}

export function lastKnownPlaces(fact: Fact): Verification {
  return {
    verdict: fact.verification === "unanchored" ? "unanchored" : "unknown",
    placements: fact.placements.map((placement) => placement && { ...placement, status: "unknown" }),
  };
}

export function presentCitations(fact: Fact, placements: Verification["placements"], actor: Actor): CitationView[] {
  return fact.citations.map((citation, index) =>
    citation.type === "text" ? citation : presentCitation(citation, placements[index] as Placement, actor),
  );
}

async function sponsorOf(context: Context, { account }: Repository, fact: Fact): Promise<EntityName> {
  const { billingType: type, billingId: id } = fact;
  if (type === account.type && id === account.id) return { type, login: account.login };
  return context.recent(`entity ${type} ${id}`, () => billingEntityOf(context, fact));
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
  return anchor.commit !== null || citation.snippetAuthorId === voterOf(actor);
}

import { verifyFact } from "../../citations/verify.ts";
import { type Actor, voterOf } from "../../domain/access.ts";
import type { Anchor, CodeCitation, Placement, Verification } from "../../domain/citation.ts";
import { asProposal, type CitationView, contentOf, type EntityName, type MemoryView } from "../../domain/memory.ts";
import { placeToShow, verdictToShow } from "../../domain/shown-citation.ts";
import { withSecretsMasked } from "../../domain/stored-secrets.ts";
import type { Context } from "../context.ts";
import { proposedVersion } from "../memories/edits.ts";
import { billingEntityOf, describeMemory } from "../memories/memory-row.ts";
import type { Access } from "../repositories/open-repository.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { type Revision, readerOf } from "../repositories/resolve-ref.ts";
import type { Fact } from "./fact.ts";

/** Verifies the fact at the commit asked: no answer rests on a stored verdict. */
export async function viewFact(context: Context, access: Access, fact: Fact, revision: Revision): Promise<MemoryView> {
  const found = await verifyFact(readerOf(context, access.repository), fact, revision.commit);
  const view = await presentFact(context, access, fact, revision.unreadable ? lastKnownPlaces(fact) : found);
  if (!fact.pendingEdit) return view;
  const proposed = await verifyProposal(context, access, fact, revision);
  return { ...view, pendingEdit: { ...contentOf(proposed), editedBy: fact.pendingEdit.login } };
}

/** The fact as its pending edit would make it, if it has one. */
export async function viewProposedFact(context: Context, access: Access, fact: Fact, revision: Revision) {
  const approved = await viewFact(context, access, { ...fact, pendingEdit: null }, revision);
  return fact.pendingEdit ? asProposal(await verifyProposal(context, access, fact, revision), approved) : approved;
}

async function verifyProposal(context: Context, access: Access, fact: Fact, { commit }: Revision) {
  const proposed = proposedVersion(fact);
  return presentFact(
    context,
    access,
    proposed,
    await verifyFact(readerOf(context, access.repository), proposed, commit),
  );
}

export async function presentFact(
  context: Context,
  { actor, repository }: Access,
  stored: Fact,
  verification: Verification,
): Promise<MemoryView> {
  const fact = stored.stateBeforeSecret && actor.userId === null ? withSecretsMasked(stored) : stored;
  return describeMemory(fact, {
    ...verdictToShow(verification, repository.account.sensitivePaths),
    citations: presentCitations(fact, verification.placements, actor, repository.account.sensitivePaths),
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

export function presentCitations(
  fact: Fact,
  placements: Verification["placements"],
  actor: Actor,
  sensitiveGlobs: string[],
): CitationView[] {
  return fact.citations.map((citation, index) => {
    if (citation.type === "text") return citation;
    const placement = placements[index] as Placement;
    const anchor = citation.anchors[placement.anchorIndex] as Anchor;
    const place = placeToShow(citation, placement, sensitiveGlobs);
    const hasSnippet = anchor.commit === null && !place.sensitive && maySeeAnchor(citation, anchor, actor);
    return {
      type: "file",
      ...place,
      note: citation.note,
      snippet: hasSnippet ? anchor.excerpt?.lines.join("\n") : undefined,
    };
  });
}

async function sponsorOf(context: Context, { account }: Repository, fact: Fact): Promise<EntityName> {
  const { billingType: type, billingId: id } = fact;
  if (type === account.type && id === account.id) return { type, login: account.login };
  return context.recent(`entity ${type} ${id}`, () => billingEntityOf(context, fact));
}

/** Only its author may see an unpushed snippet. */
export function maySeeAnchor(citation: CodeCitation, anchor: Anchor, actor: Actor): boolean {
  return anchor.commit !== null || citation.snippetAuthorId === voterOf(actor);
}

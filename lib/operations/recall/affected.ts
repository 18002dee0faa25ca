import { pathKeysOfChanges } from "../../citations/watch-keys.ts";
import type { Actor } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Candidate } from "../../domain/recall.ts";
import { affectedRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { type Fact, findFacts } from "../facts/fact.ts";
import { presentFact } from "../facts/present-fact.ts";
import { withAnchors } from "../facts/with-anchors.ts";
import { policyFor } from "../repositories/get-status.ts";
import { openRepository } from "../repositories/open-repository.ts";

const MAX_FACTS = 100;

/** The facts whose verdict a change to these files could alter, for a client that verifies them against its edits. */
export async function recallAffected(context: Context, actor: Actor, input: unknown): Promise<{ facts: Candidate[] }> {
  const { repository, paths, surface } = parseRequest(affectedRequest, input);
  const access = await openRepository(context, actor, repository, "recall");
  const { status } = await policyFor(context, actor, access.repository, surface);
  if (!status.facts.allowed) return { facts: [] };
  const facts = await findFacts(
    context,
    access.repository,
    { state: "active", watchKeys: { hasSome: pathKeysOfChanges(paths.map((path) => ({ path }))) } },
    { take: MAX_FACTS, orderBy: [{ usefulness: "desc" }, { id: "desc" }] },
  );
  const asCandidate = async (fact: Fact) => {
    const view = await presentFact(context, access, fact, { verdict: fact.verification, placements: fact.placements });
    return withAnchors(view, fact, access) ?? [];
  };
  const placed = facts.filter(({ citations, placements }) => citations.length === placements.length);
  return { facts: (await Promise.all(placed.map(asCandidate))).flat() };
}

import { isIbidError } from "../../base/errors.ts";
import { countWaitingFacts } from "../../db/attention-queries.ts";
import { type Actor, requirePerson, voterOf } from "../../domain/access.ts";
import type { MemoryView } from "../../domain/memory.ts";
import type { Context } from "../context.ts";
import { openRepository } from "../repositories/open-repository.ts";
import { revisionAt } from "../repositories/resolve-ref.ts";
import { mayApproveOwn } from "./approval.ts";
import { findFacts } from "./fact.ts";
import { presentFact, viewProposedFact } from "./present-fact.ts";

const SHOWN = 20;

export interface WaitingFact {
  /** With its verdict on the default branch. */
  memory: MemoryView;
  repository: { owner: string; name: string };
  /** False where the repository requires another writer. */
  mayApprove: boolean;
}

/**
 * What the person or their agents wrote or edited that waits for approval, in the repositories where they can still
 * write. `unlisted` counts the facts in those where GitHub did not say.
 */
export async function listWaitingFacts(
  context: Context,
  asker: Actor,
): Promise<{ items: WaitingFact[]; total: number; unlisted: number }> {
  const writtenBy = voterOf(requirePerson(asker, "list what waits for a person's approval"));
  const own = [{ state: "suggested", writtenBy } as const, { pendingEdit: { path: ["writtenBy"], equals: writtenBy } }];
  const counts = await countWaitingFacts(context.db, writtenBy, context.clock.now());
  const waiting = { items: [] as WaitingFact[], total: 0, unlisted: 0 };
  for (const { id, count } of counts) {
    const access = await openRepository(context, asker, id, "browse").catch((error) => {
      if (isIbidError(error, "github_unavailable")) waiting.unlisted += count;
      else if (!isIbidError(error, "not_found", "forbidden")) throw error;
      return null;
    });
    if (!access) continue;
    waiting.total += count;
    const { owner, name } = access.repository;
    const newest = { orderBy: { createdAt: "desc" }, take: SHOWN - waiting.items.length } as const;
    for (const fact of await findFacts(context, access.repository, { OR: own }, newest)) {
      const memory = fact.pendingEdit
        ? await viewProposedFact(context, access, fact, await revisionAt(context, access.repository))
        : await presentFact(context, access, fact, { verdict: fact.verification, placements: fact.placements });
      waiting.items.push({ memory, repository: { owner, name }, mayApprove: mayApproveOwn(access) });
    }
  }
  return waiting;
}

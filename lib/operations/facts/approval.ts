import { IbidError } from "../../base/errors.ts";
import { requireAdminScope, requirePerson, voterOf } from "../../domain/access.ts";
import { LEARNER } from "../../domain/learning.ts";
import type { EntityName } from "../../domain/memory.ts";
import { loadPerson, requireBillingEntity, standingOf } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import type { Access } from "../repositories/open-repository.ts";
import type { Fact } from "./fact.ts";

/** The state and billing entity of a new fact. */
export interface Terms {
  state: "active" | "suggested";
  billingType: EntityName["type"];
  billingId: bigint;
}

/** What a person's agents store is attributed to the person's entity, and all else to the repository's owner. */
export async function termsFor(context: Context, access: Access, suggested = false): Promise<Terms> {
  const { actor, repository } = access;
  const isAgent = actor.userId !== null && actor.via === "token";
  const { type, id } = isAgent ? requireBillingEntity(context, await standingOf(context, actor)) : repository.account;
  return {
    state: suggested || (await needsApproval(context, access)) ? "suggested" : "active",
    billingType: type,
    billingId: id,
  };
}

/** Whether this actor's stores and edits wait for approval, by the repository's setting or the person's. */
export async function needsApproval(context: Context, { actor, repository }: Access): Promise<boolean> {
  if (repository.requireApproval) return true;
  return actor.userId !== null && actor.via === "token" && (await loadPerson(context, actor)).requireApproval;
}

/** Under required approval, only an admin on the page may approve their own fact. An agent cannot use the page. */
export function mayApproveOwn({ actor, repository, role }: Access): boolean {
  return !repository.requireApproval || (role === "admin" && actor.via === "page");
}

export function refuseSelfApproval(access: Access, fact: Fact): void {
  const { actor } = access;
  if (fact.state !== "active") {
    requirePerson(actor, "approve or restore facts");
    requireAdminScope(actor, "approve or restore facts");
  }
  const isOwn = fact.writtenBy === LEARNER ? fact.authorId === actor.userId : fact.writtenBy === voterOf(actor);
  const isOwnSuggestion = fact.state === "suggested" && isOwn;
  if (!isOwnSuggestion || mayApproveOwn(access)) return;
  throw new IbidError(
    "forbidden",
    "You wrote this fact, and the repository requires approval by another writer, or by an admin on its page.",
  );
}

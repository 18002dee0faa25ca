import { findUserId } from "../../db/account-queries.ts";
import type { Holdings } from "../../db/count-queries.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { type Actor, type PersonActor, requirePerson } from "../../domain/access.ts";
import { anySituation, decide, enforce, type Kind } from "../../domain/policy.ts";
import { type AuditPlace, placeOfRepository } from "../accounts/audit.ts";
import { type AdminAbility, type Entity, type EntityKey, openEntity } from "../accounts/open-entity.ts";
import type { Context } from "../context.ts";
import { openRepository, type RepositoryKey } from "./open-repository.ts";
import { fullName } from "./repository.ts";

/** A person, repository, organization or enterprise: anything with an audit log and exports. */
export type ScopeKey = EntityKey | { type: "repository"; name: RepositoryKey } | { type: "user" };

interface Single<Type> {
  type: Type;
  id: bigint;
  name: string;
  actor: PersonActor;
  place: AuditPlace;
}

export type Scope = Entity | Single<"repository"> | Single<"user">;

export async function openScope(context: Context, asker: Actor, key: ScopeKey, ability: AdminAbility): Promise<Scope> {
  if (key.type === "user") {
    const actor = requirePerson(asker, "use a person's routes");
    return { type: "user", id: actor.userId, name: actor.login, actor, place: { userId: actor.userId } };
  }
  if (key.type !== "repository") return openEntity(context, asker, key, ability);
  const { repository } = await openRepository(context, asker, key.name, ability);
  const actor = requirePerson(asker, "do this");
  return { type: key.type, id: repository.id, name: fullName(repository), actor, place: placeOfRepository(repository) };
}

/** No policy prevents seeing or deleting preferences, except for machine tokens and review surfaces. */
export function refuseSurface(actor: Actor): void {
  const person = actor.userId === null ? null : anySituation.person;
  enforce(decide("preferences", { ...anySituation, person, surface: actor.surface }));
}

/** The scope's memories of one kind, expired ones too. */
export function memoriesOf(scope: Scope, kind: Kind): Prisma.MemoryWhereInput {
  if (kind === "preferences") refuseSurface(scope.actor);
  const ofKind = { scope: kind === "facts" ? "repository" : "user" } as const;
  if (scope.type === "user") return { scope: "user", authorId: scope.id };
  if (scope.type === "repository") return { repositoryId: scope.id };
  const ids = { in: scope.organizations.map(({ id }) => id) };
  if (kind === "facts") return { ...ofKind, repository: { ownerId: ids, slug: { not: null } } };
  return { ...ofKind, ...billedTo(scope) };
}

/** For preferences and notes: owned by the entity, or by one of an enterprise's organizations. */
export function billedTo({ type, id, organizations }: Entity) {
  const ofOrganizations = {
    billingType: "organization" as const,
    billingId: { in: organizations.map(({ id }) => id) },
  };
  return { OR: [ofOrganizations, ...(type === "enterprise" ? [{ billingType: type, billingId: id }] : [])] };
}

/** The same memories as `memoriesOf`, for the count tables. With `gone`, also the facts of repositories out of the App's reach. */
export function holdingsOf(scope: Scope, kind: Kind, { gone = false } = {}): Holdings {
  if (kind === "preferences") refuseSurface(scope.actor);
  if (scope.type === "user") return { personId: scope.id };
  if (scope.type === "repository") return { repositories: { ids: [scope.id] } };
  const ids = scope.organizations.map(({ id }) => id);
  if (kind === "facts") return { repositories: { accountIds: ids, gone } };
  return { organizationIds: ids, enterpriseId: scope.type === "enterprise" ? scope.id : undefined };
}

export function unexpired(context: Context): Prisma.MemoryWhereInput {
  return { expiresAt: { gt: context.clock.now() } };
}

/** For a filter by login. An unknown login gets an id that nobody has, so that it matches nothing and not everything. */
export async function authorIdOf(context: Context, login: string | undefined): Promise<bigint | undefined> {
  return login === undefined ? undefined : ((await findUserId(context.db, login)) ?? -1n);
}

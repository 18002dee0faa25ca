import { IbidError } from "../../base/errors.ts";
import { type Actor, abilities, type PersonActor, refuseReadOnly } from "../../domain/access.ts";
import type { Context } from "../context.ts";
import type { AuditPlace } from "./audit.ts";
import { governedBy } from "./enterprise-authority.ts";
import { listOrganizations, type Organization, organizationsOf, ownsOrganization } from "./organizations.ts";

/** By login or slug, or by GitHub's id. */
export interface EntityKey {
  type: "organization" | "enterprise";
  name: string | bigint;
}

/** An organization or an enterprise, opened by one of its owners. */
export interface Entity {
  type: EntityKey["type"];
  id: bigint;
  name: string;
  actor: PersonActor;
  /** The organization itself, or those of the enterprise that this owner has authority over. Never empty. */
  organizations: [Organization, ...Organization[]];
  place: AuditPlace;
}

export type AdminAbility = "oversee" | "configure" | "export" | "deleteAll";

/** The one permission check for organizations and enterprises. Members get `forbidden`, and outsiders `not_found`. */
export async function openEntity(
  context: Context,
  actor: Actor,
  key: EntityKey,
  ability: AdminAbility,
): Promise<Entity> {
  const { writes, bypassCache } = abilities[ability];
  const notFound = () =>
    new IbidError(
      "not_found",
      `No such ${key.type}. Check its name, your access, and that the App is installed on it.`,
    );
  if (actor.userId === null) throw notFound();
  const candidates = (await listOrganizations(context)).filter((organization) => isNamedBy(key, organization));
  const [first, ...others] =
    key.type === "enterprise"
      ? await governedBy(context, actor, candidates, bypassCache)
      : await ownedBy(context, actor, candidates, bypassCache);
  if (!first) {
    if ((await organizationsOf(context, actor, candidates)).length === 0) throw notFound();
    throw new IbidError("forbidden", `Only the owners of this ${key.type} can do this. Ask one of them.`);
  }
  if (writes) refuseReadOnly(actor, `change an ${key.type}'s settings or delete its memories`);
  const { enterprise, enterpriseId } = first;
  if (key.type === "enterprise" && enterprise) {
    const { id, slug: name } = enterprise;
    return { type: key.type, id, name, actor, organizations: [first, ...others], place: { enterpriseId } };
  }
  const place = { accountId: first.id, enterpriseId };
  return { type: "organization", id: first.id, name: first.login, actor, organizations: [first], place };
}

function isNamedBy({ type, name }: EntityKey, { id, login, enterprise }: Organization): boolean {
  const [ownId, ownName] = type === "enterprise" ? [enterprise?.id, enterprise?.slug] : [id, login];
  return typeof name === "bigint" ? name === ownId : name.toLowerCase() === ownName?.toLowerCase();
}

async function ownedBy(context: Context, actor: PersonActor, candidates: Organization[], bypassCache?: boolean) {
  const owned = await Promise.all(
    candidates.map((candidate) => ownsOrganization(context, candidate, actor, bypassCache)),
  );
  return candidates.filter((_, index) => owned[index]);
}

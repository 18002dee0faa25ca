import { IbidError } from "../../base/errors.ts";
import { type Actor, personActor } from "../../domain/access.ts";
import { explainRequest } from "../../domain/admin-requests.ts";
import { billingChoicesOf } from "../../domain/billing.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { decide, decisionOf, type Part, type PolicyResult } from "../../domain/policy.ts";
import { retentionOf } from "../../domain/retention.ts";
import { type Entity, type EntityKey, openEntity } from "../accounts/open-entity.ts";
import { organizationsOf } from "../accounts/organizations.ts";
import type { Context } from "../context.ts";
import { findRepository, repositoryNotFound, roleIn } from "../repositories/open-repository.ts";
import { fullName } from "../repositories/repository.ts";
import { newcomer } from "./impact.ts";
import { slugWithin } from "./repository-name.ts";

/** Each level's decision for one person's agents, and in one repository if that is given. */
export async function explainPolicy(context: Context, actor: Actor, key: EntityKey, input: unknown) {
  const entity = await openEntity(context, actor, key, "oversee");
  const request = parseRequest(explainRequest, input);
  const isOwn = (accountId: bigint | undefined) => entity.organizations.some(({ id }) => id === accountId);
  const repository = request.repository
    ? await findRepository(context, await slugWithin(context, entity, request.repository))
    : null;
  if (request.repository && !isOwn(repository?.ownerId)) throw repositoryNotFound();

  const found = await context.github.person(entity.organizations[0].installationId, request.user);
  const organizations = found ? await organizationsOf(context, found) : [];
  const role = found && repository && (await roleIn(context, repository, personActor(found.userId, found.login)));
  const isKnown = organizations.some(({ id }) => isOwn(id)) || (role && role !== "none");
  if (!found || !(isKnown || (await isOutsideCollaborator(context, entity, found.userId)))) {
    throw new IbidError("not_found", `No such person among this ${entity.type}'s members and collaborators.`);
  }
  const saved = await context.db.user.findUnique({ where: { id: found.userId } });
  const person = { ...newcomer, ...saved, login: found.login };
  const needsBillingEntity = billingChoicesOf(person, organizations).active === null;
  const mustChooseBillingAt = needsBillingEntity ? context.publicUrl : undefined;
  const situation = { repository, person, organizations, byAgent: true, surface: null, mustChooseBillingAt };
  return {
    user: found.login,
    needsBillingEntity,
    preferences: asSeenBy(entity, decide("preferences", situation)),
    repository: repository && {
      name: fullName(repository),
      role: role ?? "none",
      facts: asSeenBy(entity, decide("facts", situation)),
      requireApproval: repository.requireApproval,
      retention: retentionOf(repository.account),
    },
  };
}

async function isOutsideCollaborator(context: Context, { organizations }: Entity, userId: bigint): Promise<boolean> {
  for (const organization of organizations) {
    if ((await context.github.outsideCollaboratorIds(organization)).includes(userId)) return true;
  }
  return false;
}

/** Other organizations and enterprises of the person appear only where they block, and without their names. */
function asSeenBy({ organizations }: Entity, ruling: PolicyResult) {
  const isOwn = ({ level, name }: Part) =>
    level === "enterprise"
      ? organizations.some(({ enterprise }) => enterprise?.slug === name)
      : level !== "organization" || organizations.some(({ login }) => login === name);
  const shown = ruling.parts.flatMap((part) => {
    if (isOwn(part)) return part;
    return part.effect === "blocks" ? { ...part, name: `another ${part.level} of theirs` } : [];
  });
  const { allowed, blockedBy } = decisionOf(ruling);
  return { allowed, blockedBy, parts: shown };
}

import { IbidError } from "../../base/errors.ts";
import {
  type Ability,
  type Actor,
  abilities,
  type Role,
  refuseReadOnly,
  requirePerson,
  roleAllows,
} from "../../domain/access.ts";
import { anySituation, decide, enforce, type PolicyResult } from "../../domain/policy.ts";
import { loadPerson } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { accessStamp, fullName, loadRepository, type Repository, slugOf } from "./repository.ts";
import { readOnDemand } from "./request-learning.ts";
import { roleOfPerson } from "./roles.ts";
import { discoverRepository, syncRepository } from "./sync-repository.ts";

/** "owner/name", or GitHub's id. */
export type RepositoryKey = string | bigint;

export interface Access {
  actor: Actor;
  repository: Repository;
  role: Role;
}

/** The same error whether it does not exist or the caller may not see it. */
export function repositoryNotFound(): IbidError {
  return new IbidError(
    "not_found",
    "No such repository. Check its name, your access, and that the App is installed on it.",
  );
}

/** The one permission check: every way to a repository's facts passes here. */
export async function openRepository(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  ability: Ability,
  notFound = repositoryNotFound,
): Promise<Access> {
  const { role: needed, writes, machines, governed, bypassCache, description } = abilities[ability];
  const repository = await findRepository(context, key, actor.stamped);
  const role = repository ? await roleIn(context, repository, actor, bypassCache) : "none";
  if (!repository || role === "none") throw notFound();
  if (!machines) requirePerson(actor, description);
  if (!roleAllows(role, ability)) {
    throw new IbidError(
      "forbidden",
      `You need ${needed} access to ${fullName(repository)} to ${description}. Ask one of its admins.`,
    );
  }
  if (writes) refuseReadOnly(actor, description);
  if (governed) enforce(await ruleOnFacts(context, actor, repository));
  if (repository.archived) await readOnDemand(context, repository);
  return { actor, repository, role };
}

export async function roleIn(
  context: Context,
  repository: Repository,
  actor: Actor,
  bypassCache = false,
): Promise<Role> {
  if (actor.userId === null) return actor.repositoryId === repository.id ? "write" : "none";
  return roleOfPerson(context, repository, actor, bypassCache);
}

export async function ruleOnFacts(
  context: Context,
  actor: Actor,
  repository: Repository | null,
  mustChooseBillingAt?: string,
): Promise<PolicyResult> {
  const person = actor.userId !== null && actor.via === "token" ? await loadPerson(context, actor) : null;
  return decide("facts", { ...anySituation, repository, person, byAgent: true, mustChooseBillingAt });
}

/** It checks no permission. */
export async function findRepository(
  context: Context,
  key: RepositoryKey,
  stamped?: Actor["stamped"],
): Promise<Repository | null> {
  if (typeof key === "bigint") return confirmed(context, await loadRepository(context, { id: key }));
  const [, owner, name] = /^([\w-][\w.-]{0,99})\/(?!\.\.?$)([\w.-]{1,100})$/.exec(key) ?? [];
  if (!owner || !name) return null;
  const slug = key.toLowerCase();
  const load = () => loadRepository(context, { slug });
  const known = await confirmed(
    context,
    await (stamped?.slug === slug ? context.recent(`row ${stamped.stamp}`, load) : load()),
  );
  return known?.slug === slug ? known : discovered(context, owner, name);
}

/** GitHub's permission API goes by name, and names can be reused. So first check that the name still has this row's id. */
async function confirmed(context: Context, repository: Repository | null): Promise<Repository | null> {
  if (!repository) return null;
  const { id, installationId } = repository;
  // Shared by its repositories, since the App has one limit for all installations. Their own requests fail once it is gone.
  const installation = () =>
    context.recent(`installation ${installationId} ${repository.account.accessVersion}`, () =>
      context.github.installation(installationId),
    );
  const synced = await context.recent(`repository ${accessStamp(repository)}`, async () => {
    const current = await syncRepository(context, installationId, id, installation);
    return current && { refsVersion: current.refsVersion };
  });
  const isCurrent = synced && synced.refsVersion <= repository.refsVersion;
  return isCurrent ? repository : loadRepository(context, { id });
}

/** Following a former name costs a request that is never free, so where it led is cached until the owner's next event. */
async function discovered(context: Context, owner: string, name: string): Promise<Repository | null> {
  const last = await context.recent(`former name ${slugOf({ owner, name })}`, async () => ({ id: 0n, stamp: "" }));
  const known = last.stamp ? await confirmed(context, await loadRepository(context, { id: last.id })) : null;
  if (known && accessStamp(known) === last.stamp) return known;
  const found = await discoverRepository(context, owner, name);
  if (found) Object.assign(last, { id: found.id, stamp: accessStamp(found) });
  return found;
}

import { IbidError } from "../../base/errors.ts";
import { type Ability, type Actor, abilities, type Role, roleAllows } from "../../domain/access.ts";
import type { Context } from "../context.ts";
import { fullName, loadRepository, type Repository } from "./repository.ts";
import { discoverRepository, syncRepository } from "./sync-repository.ts";

/** "owner/name", or GitHub's id. */
export type RepositoryKey = string | bigint;

export interface Access {
  actor: Actor;
  repository: Repository;
  role: Role;
}

/** The same words whether it does not exist or may not be seen. */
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
  const repository = await findRepository(context, key);
  const role = repository ? await roleIn(context, repository, actor) : "none";
  if (!repository || role === "none") throw notFound();
  const { role: needed, writes, description } = abilities[ability];
  if (!roleAllows(role, ability)) {
    throw new IbidError(
      "forbidden",
      `You need ${needed} access to ${fullName(repository)} to ${description}. Ask one of its admins.`,
    );
  }
  if (writes && actor.readOnly)
    throw new IbidError("forbidden", `A read-only token cannot ${description}. Use another token.`);
  return { actor, repository, role };
}

export function roleIn(context: Context, repository: Repository, actor: Actor): Promise<Role> {
  return context.recent(`role ${accessStamp(repository)} ${actor.userId}`, () =>
    context.github.role(repository, actor),
  );
}

/** Authorizes nobody. */
export async function findRepository(context: Context, key: RepositoryKey): Promise<Repository | null> {
  if (typeof key === "bigint") return confirmed(context, await loadRepository(context, { id: key }));
  const [, owner, name] = /^([\w-][\w.-]{0,99})\/(?!\.\.?$)([\w.-]{1,100})$/.exec(key) ?? [];
  if (!owner || !name) return null;
  const slug = key.toLowerCase();
  const known = await confirmed(context, await loadRepository(context, { slug }));
  return known?.slug === slug ? known : discoverRepository(context, owner, name);
}

/** GitHub answers for a name, and a name can pass to another repository. So the row is checked against its id first. */
async function confirmed(context: Context, repository: Repository | null): Promise<Repository | null> {
  if (!repository) return null;
  const { id, installationId } = repository;
  const synced = await context.recent(`repository ${accessStamp(repository)}`, async () => {
    const current = await syncRepository(context, installationId, id);
    return current && { refsVersion: current.refsVersion };
  });
  const isCurrent = synced && synced.refsVersion <= repository.refsVersion;
  return isCurrent ? repository : loadRepository(context, { id });
}

function accessStamp(repository: Repository): string {
  return `${repository.id} ${repository.slug} ${repository.installationId} ${repository.account.accessVersion}`;
}

import { IbidError } from "../../base/errors.ts";
import type { Prisma } from "../../db/generated/client.ts";
import type { Context } from "../context.ts";
import type { Scope } from "../repositories/open-scope.ts";

/** The slug that a console's field means. A name without its owner is looked for among the scope's repositories. */
export async function slugWithin(context: Context, scope: Scope, written: string): Promise<string> {
  const name = written.toLowerCase();
  if (name.includes("/")) return name;
  if (scope.type === "organization") return `${scope.name.toLowerCase()}/${name}`;
  const where = { ...(await repositoriesOf(context, scope)), slug: { endsWith: `/${name}` } };
  const alike = await context.db.repository.findMany({ where, select: { slug: true } });
  // To the database, _ and % in a name are wildcards.
  const [only, other] = alike.filter(({ slug }) => slug?.endsWith(`/${name}`));
  if (other) throw new IbidError("invalid_request", "Several repositories have that name. Write it as owner/name.");
  return only?.slug ?? name;
}

async function repositoriesOf(context: Context, scope: Scope): Promise<Prisma.RepositoryWhereInput> {
  if ("organizations" in scope) return { ownerId: { in: scope.organizations.map(({ id }) => id) } };
  if (scope.type === "repository") return { id: scope.id };
  const logged = await context.db.auditEntry.groupBy({ by: ["repositoryId"], where: { actorId: scope.id } });
  return { id: { in: logged.flatMap(({ repositoryId }) => repositoryId ?? []) } };
}

import { entityPath, type RepositoryName, repositoryPath, withQuery } from "../_lib/links.ts";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";

export type InConsole = Pick<EntityVisit, "entity">;

/** An enterprise's owner may have no access to a repository's own pages, unlike an organization's. */
export function repositoryLink(entity: InConsole["entity"], repository: RepositoryName): string {
  if (entity.type === "organization") return repositoryPath(repository);
  return withQuery(`${entityPath(entity)}/facts`, { repository: `${repository.owner}/${repository.name}` });
}

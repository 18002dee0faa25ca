import { load } from "@/app/_lib/attempt.ts";
import { type Query, type RepositoryName, repositoryPath, withQuery } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";
import type { Actor } from "@/lib/domain/access.ts";

/** One of a repository's lists, with what stands above it. */
export async function loadWithHeading<List>(
  asked: RepositoryName,
  tab: string,
  query: Query,
  list: (actor: Actor, fullName: string) => Promise<List>,
) {
  const fullName = `${asked.owner}/${asked.name}`;
  const path = `${repositoryPath(asked)}/${tab}`;
  const { actor } = await requireViewer(withQuery(path, query));
  // The heading comes first, so that a list is never older than the progress which says that it is complete.
  const both = operations()
    .describeRepository(actor, fullName)
    .then(async (heading) => ({ heading, page: await list(actor, fullName) }));
  return { path, fullName, ...(await load(both)) };
}

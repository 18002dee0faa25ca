import { load } from "@/app/_lib/attempt.ts";
import { type Query, type RepositoryName, repositoryPath, withQuery } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";
import type { Actor } from "@/lib/domain/access.ts";

/** Loads one of a repository's lists together with the page header's data. */
export async function loadWithHeading<List>(
  asked: RepositoryName,
  tab: string,
  query: Query,
  list: (actor: Actor, fullName: string) => Promise<List>,
) {
  const fullName = `${asked.owner}/${asked.name}`;
  const path = `${repositoryPath(asked)}/${tab}`;
  const { actor } = await requireViewer(withQuery(path, query));
  // Load the header first, so that the list is never older than a progress notice that says it is complete.
  const both = operations()
    .describeRepository(actor, fullName)
    .then(async (heading) => ({ heading, page: await list(actor, fullName) }));
  return { path, fullName, ...(await load(both)) };
}

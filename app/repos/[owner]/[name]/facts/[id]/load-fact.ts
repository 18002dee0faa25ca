import { load } from "@/app/_lib/attempt.ts";
import {
  factPath,
  LIST_PARAMETERS,
  type RepositoryName,
  type RouteProps,
  readQuery,
  withQuery,
} from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";

export type FactPageProps = RouteProps<RepositoryName & { id: string }>;

export async function loadFact({ params, searchParams }: FactPageProps, subpage = "") {
  const { owner, name, id } = await params;
  const query = await readQuery(searchParams, ...LIST_PARAMETERS);
  const path = factPath({ owner, name }, id);
  const { actor } = await requireViewer(withQuery(path + subpage, query));
  return {
    path,
    query,
    outcome: await load(operations().inspectFact(actor, `${owner}/${name}`, id, { ref: query.ref })),
  };
}

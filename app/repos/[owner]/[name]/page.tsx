import { Suspense } from "react";
import { Link } from "@/app/_components/link.tsx";
import { MemoryList } from "@/app/_components/memory-list.tsx";
import { EmptyState } from "@/app/_components/notices.tsx";
import { Pager } from "@/app/_components/pager.tsx";
import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { load } from "@/app/_lib/attempt.ts";
import {
  factPath,
  isFiltered,
  LIST_PARAMETERS,
  type Query,
  type RepositoryName,
  type RouteProps,
  readQuery,
  repositoryPath,
  withQuery,
} from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { requireViewer } from "@/app/_lib/viewer.ts";
import { CheckedAt } from "./checked-at.tsx";
import { FactRow } from "./fact-row.tsx";
import { Filters, VerdictTabs } from "./filters.tsx";
import { Folders } from "./folders.tsx";
import { Groups } from "./groups.tsx";
import { Health } from "./health.tsx";
import { RepositoryHeader } from "./repository-header.tsx";
import { RepositoryUsage } from "./repository-usage.tsx";
import { LinesToFix, RulesByFile } from "./rule-files.tsx";

export async function generateMetadata({ params }: RouteProps<RepositoryName>) {
  const { owner, name } = await params;
  return { title: `${owner}/${name}` };
}

export default async function RepositoryPage({ params, searchParams }: RouteProps<RepositoryName>) {
  const asked = await params;
  const query = await readQuery(searchParams, ...LIST_PARAMETERS);
  const path = repositoryPath(asked);
  const { actor } = await requireViewer(withQuery(path, query));
  const { value: page, problem } = await load(operations().browseFacts(actor, `${asked.owner}/${asked.name}`, query));
  if (problem) return <ProblemPage problem={problem} plainPath={path} />;

  const { repository } = page;
  const fullName = `${repository.owner}/${repository.name}`;
  const usage = await operations().getUsage(actor, { type: "repository", name: fullName });
  return (
    <>
      <RepositoryHeader heading={page} tab="Facts" />
      <p className="text-muted">
        What agents remember about this repository. Stale and pending facts are withheld from them.{" "}
        <CheckedAt commit={page.commit} unreadable={page.unreadable} repositoryUrl={repository.url} />
      </p>
      <Health path={path} query={query} counts={Object.fromEntries(page.health)} />
      <RepositoryUsage usage={usage} />
      <LinesToFix repository={repository} query={query} ruleFiles={page.ruleFiles} />
      <Suspense>
        <Groups actor={actor} repository={repository} />
      </Suspense>
      <div className="flex flex-col gap-6 lg:flex-row">
        <div className="flex min-w-0 grow flex-col gap-4">
          <Filters query={query} page={page} />
          {query.file && (
            <p className="wrap-anywhere">
              The rules of <code>{query.file}</code>, as written.{" "}
              <Link className="link" href={withQuery(path, { ref: query.ref })}>
                Back to the stored facts
              </Link>
            </p>
          )}
          <MemoryList
            key={withQuery(path, query)}
            of={{ type: "repository", name: fullName }}
            tabs={<VerdictTabs path={path} query={query} countByVerdict={page.countByVerdict} />}
            blank={
              <NoFacts
                path={path}
                query={query}
                teachable={page.policy.allowed && page.suggested === 0 && !page.learning.reading}
              />
            }
            rows={page.items.map((fact) => ({
              id: fact.id,
              text: fact.fact,
              content: <FactRow fact={fact} href={withQuery(factPath(repository, fact.id), query)} />,
            }))}
          />
          <Pager label="Pages" path={path} query={query} nextCursor={page.nextCursor} />
          <RulesByFile repository={repository} query={query} ruleFiles={page.ruleFiles} />
        </div>
        <Folders path={path} query={query} folders={page.folders} />
      </div>
    </>
  );
}

function NoFacts({ path, query, teachable }: { path: string; query: Query; teachable: boolean }) {
  if (isFiltered(query) || query.cursor) {
    return (
      <EmptyState title="No fact matches">
        <Link className="button" href={withQuery(path, { ref: query.ref })}>
          Clear the filters
        </Link>
      </EmptyState>
    );
  }
  // A notice above has already given the next step.
  if (!teachable) return <p className="px-4 py-3 text-muted">No active facts.</p>;
  return (
    <EmptyState title="No stored facts yet">
      <p className="text-muted">Teach the first one by commenting on a line of a pull request:</p>
      <code className="box bg-subtle px-3 py-2">/ibid remember The API timeout is 5 seconds</code>
    </EmptyState>
  );
}

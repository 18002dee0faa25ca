import { EmptyState } from "@/app/_components/notices.tsx";
import { Pager } from "@/app/_components/pager.tsx";
import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { type RepositoryName, readQuery, type SearchParams } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { loadWithHeading } from "../load-heading.ts";
import { RepositoryHeader } from "../repository-header.tsx";
import { BackfillPanel } from "./backfill-panel.tsx";
import { Evidence, SuggestionTitle } from "./evidence.tsx";
import { ReviewQueue } from "./review-queue.tsx";

export const metadata = { title: "Suggestions" };

export default async function SuggestionsPage(props: { params: Promise<RepositoryName>; searchParams: SearchParams }) {
  const query = await readQuery(props.searchParams, "cursor");
  const { path, fullName, value, problem } = await loadWithHeading(
    await props.params,
    "suggestions",
    query,
    (actor, name) => operations().listSuggestions(actor, name, query),
  );
  if (problem) return <ProblemPage problem={problem} plainPath={path} />;
  const { heading, page } = value;
  const { repository, learning } = heading;
  return (
    <>
      <RepositoryHeader heading={heading} tab="Suggestions" />
      <p className="text-muted">
        Agents do not get a suggestion while it waits here. Ibid does not make a rejected one again. While an edit
        waits, they get the approved version.
      </p>
      <ReviewQueue
        key={query.cursor}
        repository={fullName}
        rows={page.items.map((item) => ({
          id: item.id,
          text: item.fact,
          revision: item.revision,
          isEdit: item.approved !== undefined,
          title: <SuggestionTitle suggestion={item} repository={repository} />,
          evidence: <Evidence suggestion={item} repository={repository} />,
        }))}
        blank={
          <EmptyState title="Nothing waits for approval">
            <p className="text-muted">
              {learning.allowed
                ? "When a writer's review comment states a rule, it shows up here."
                : "Ibid is not learning in this repository."}
            </p>
          </EmptyState>
        }
      />
      <Pager label="Pages" path={path} query={query} nextCursor={page.nextCursor} />
      {learning.allowed && <BackfillPanel repository={fullName} backfill={learning.backfill} />}
    </>
  );
}

import { DiffAddedIcon, EyeClosedIcon, GitMergeIcon, PencilIcon, TrashIcon } from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";
import { EmptyState } from "@/app/_components/notices.tsx";
import { Pager } from "@/app/_components/pager.tsx";
import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { capitalize, formatTime } from "@/app/_lib/format.ts";
import { factPath, type RepositoryName, type RouteProps, readQuery, withQuery } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { type ActivityView, activityKinds } from "@/lib/domain/activity.ts";
import { loadWithHeading } from "../load-heading.ts";
import { RepositoryHeader } from "../repository-header.tsx";

export const metadata = { title: "Activity" };

const looks = {
  added: { Icon: DiffAddedIcon, color: "text-success" },
  updated: { Icon: PencilIcon, color: "text-accent" },
  merged: { Icon: GitMergeIcon, color: "text-done" },
  withheld: { Icon: EyeClosedIcon, color: "text-danger" },
  removed: { Icon: TrashIcon, color: "text-muted" },
};

export default async function ActivityPage(props: RouteProps<RepositoryName>) {
  const query = await readQuery(props.searchParams, "kind", "cursor");
  const { path, value, problem } = await loadWithHeading(await props.params, "activity", query, (actor, name) =>
    operations().listActivity(actor, name, query),
  );
  if (problem) return <ProblemPage problem={problem} plainPath={path} />;
  const { heading, page } = value;
  return (
    <>
      <RepositoryHeader heading={heading} tab="Activity" />
      <p className="text-muted">
        What happened to this repository's facts in the last 90 days, and why. A removed fact takes its entries with it,
        and is only counted under Removed.
      </p>
      <section aria-label="Activity" className="box">
        <nav aria-label="Kind" className="box-header gap-y-0">
          {[undefined, ...activityKinds].map((kind) => (
            <Link
              key={kind ?? "all"}
              href={withQuery(path, { kind })}
              aria-current={kind === query.kind ? "page" : undefined}
              className="filter-tab"
            >
              {capitalize(kind ?? "all")}
            </Link>
          ))}
        </nav>
        {page.items.length === 0 && (
          <EmptyState title={query.cursor ? "No older entries" : `No entries${query.kind ? " of this kind" : ""}`}>
            <p className="text-muted">Facts show up here as they are learned, stored, checked and removed.</p>
          </EmptyState>
        )}
        <ul className="divide-y">
          {page.items.map((entry) => (
            <Entry key={entry.id} {...entry} repository={heading.repository} />
          ))}
        </ul>
      </section>
      <Pager label="Pages" path={path} query={query} nextCursor={page.nextCursor} newestFirst />
    </>
  );
}

function Entry({ kind, why, fact, createdAt, repository }: ActivityView & { repository: RepositoryName }) {
  const { Icon, color } = looks[kind];
  return (
    <li className="flex flex-col gap-x-4 gap-y-1 px-4 py-3 sm:flex-row sm:items-baseline">
      <span className={`flex w-24 shrink-0 items-baseline gap-2 font-medium ${color}`}>
        <Icon className="self-center" />
        {capitalize(kind)}
      </span>
      <div className="min-w-0 grow">
        {fact && (
          <Link href={factPath(repository, fact.id)} className="font-semibold hover:text-accent">
            <StoredText text={fact.fact} />
          </Link>
        )}
        <p className="wrap-anywhere text-muted">{why}</p>
      </div>
      <time dateTime={createdAt} className="shrink-0 text-muted text-xs">
        {formatTime(createdAt)}
      </time>
    </li>
  );
}

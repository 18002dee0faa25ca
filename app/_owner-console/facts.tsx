import { limits } from "@/lib/domain/limits.ts";
import { NO_SOURCE } from "@/lib/domain/memory.ts";
import type { OwnedView } from "@/lib/operations/preferences/present-owned.ts";
import { Link } from "../_components/link.tsx";
import { sourceName, sourceNamed } from "../_components/memory-source.tsx";
import { EmptyState, ErrorNotice, Label, Notice } from "../_components/notices.tsx";
import { Pager } from "../_components/pager.tsx";
import { attempt } from "../_lib/attempt.ts";
import { plural, stateNames } from "../_lib/format.ts";
import { factPath, type Query, readQuery, withQuery } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { BulkDelete } from "../_shared-settings/bulk-delete.tsx";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";
import { ExportPanel } from "../_shared-settings/export-panel.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { FactRow } from "../repos/[owner]/[name]/fact-row.tsx";
import { EXPORT_AND_DELETE } from "./export-and-delete.tsx";
import { FACT_FILTERS, FactFilters } from "./fact-filters.tsx";

const PAGE_SIZE = 30;

export async function facts(visit: EntityVisit) {
  const { actor, entity, path, searchParams } = visit;
  const query = await readQuery(searchParams, ...FACT_FILTERS, "cursor");
  const { cursor, ...filters } = query;
  const source = query.source && sourceNamed(query.source);
  const { value: page, problem } = await attempt(
    operations().browseOwnedFacts(actor, entity, { ...query, source, limit: PAGE_SIZE }),
  );
  const filtered = withQuery(path, filters);
  const narrowed = (more: Query) => withQuery(path, { ...filters, ...more });
  const author = page && filters.author?.trim().replace(/^@/, "");
  return (
    <>
      <Section
        title="Facts"
        description={`Those of every repository in this ${entity.type}, newest first, as checked on each default branch. Filter by author to export or delete one person's.`}
      >
        {/* The key resets the fields when a link changes the filters. */}
        <FactFilters key={filtered} path={path} filters={filters} listed={page?.items ?? []} />
        <ErrorNotice message={problem?.message} />
        {author && (
          <a className="link w-fit" href="#export-and-delete">
            Export or delete all of {author}'s facts
          </a>
        )}
        {page?.nextCursor && page.items.length < PAGE_SIZE && (
          <Notice tone="neutral">
            {plural(page.items.length, "match", "matches")} among {plural(limits.searchedFacts, "fact")}. Choose Older
            to search on, or filter by repository or author.
          </Notice>
        )}
        {page?.items.length === 0 && !page.nextCursor && (
          <EmptyState
            level={3}
            title={cursor ? "No older fact matches" : filtered === path ? "No facts yet" : "No fact matches"}
          >
            {filtered === path && !cursor && (
              <p className="text-muted">They appear once agents or pull requests have stored some.</p>
            )}
          </EmptyState>
        )}
        {page && page.items.length > 0 && (
          <ul aria-label="Facts" className="box divide-y">
            {page.items.map((fact) => (
              <Row key={fact.id} fact={fact} browsable={page.browsable} narrowed={narrowed} />
            ))}
          </ul>
        )}
        <Pager label="Pages of facts" path={path} query={query} nextCursor={page?.nextCursor} newestFirst />
      </Section>
      {author && (await exportAndDeleteOf(visit, author))}
    </>
  );
}

function Row({ fact, browsable, narrowed }: { fact: OwnedView; browsable: string[]; narrowed(more: Query): string }) {
  const { id, repository = "", state, source } = fact;
  const [owner = "", name = ""] = repository.split("/");
  return (
    <li className="flex flex-col gap-1 px-4 py-3">
      <p className="wrap-anywhere flex flex-wrap items-center gap-x-3 gap-y-1 text-xs">
        <Link className="link" href={narrowed({ repository })}>
          {repository}
        </Link>
        <Link className="link" href={narrowed({ source: source.agent ?? NO_SOURCE })}>
          {sourceName(source.agent)}
        </Link>
        {state !== "active" && <Label>{stateNames[state]}</Label>}
      </p>
      <FactRow fact={fact} href={browsable.includes(repository) ? factPath({ owner, name }, id) : undefined} />
    </li>
  );
}

async function exportAndDeleteOf({ actor, entity }: EntityVisit, user: string) {
  // Listing exports asks GitHub afresh, which the list of facts can do without.
  const { value: exports = [], problem } = await attempt(operations().listExports(actor, entity));
  return (
    <Section
      key={user}
      id="export-and-delete"
      title={`Export and delete ${user}'s facts`}
      description={`All of theirs in this ${entity.type}, whatever the other filters. ${EXPORT_AND_DELETE}`}
    >
      <ErrorNotice message={problem?.message} />
      <ExportPanel scope={entity} kind="facts" user={user} initial={exports} />
      <BulkDelete scope={entity} kind="facts" user={user} label={`Delete all of ${user}'s facts`} />
    </Section>
  );
}

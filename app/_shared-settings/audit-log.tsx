import type { ScopeKey } from "@/lib/operations/repositories/open-scope.ts";
import { ErrorNotice } from "../_components/notices.tsx";
import { Pager } from "../_components/pager.tsx";
import { load } from "../_lib/attempt.ts";
import { formatTime } from "../_lib/format.ts";
import { readQuery, withQuery } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { AuditFilters } from "./audit-filters.tsx";
import { describeEntry, describeTarget, nameAction } from "./audit-sentence.ts";
import type { Visit } from "./console-page.tsx";

type AuditLogProps = Visit & { scope: ScopeKey };

export async function AuditLog({ scope, actor, path, searchParams }: AuditLogProps) {
  const query = await readQuery(searchParams, "action", "actor", "repository", "since", "until", "cursor");
  const { cursor: _, ...filters } = query;
  const { value: page, problem } = await load(operations().listAudit(actor, scope, query));
  const filtered = withQuery(path, filters);
  return (
    <div className="flex flex-col gap-4">
      {/* The key resets the fields when a link changes the filters. */}
      <AuditFilters key={filtered} path={path} filters={filters} byRepository={scope.type !== "repository"} />
      <ErrorNotice message={problem?.message} />
      {page && (
        <ol aria-label="Audit entries" className="box divide-y">
          {page.items.length === 0 && (
            <li className="px-4 py-3 text-muted">
              {filtered === path ? "Nothing has been recorded yet." : "No entry matches. Clear the filters to see all."}
            </li>
          )}
          {page.items.map((entry) => (
            <li key={entry.id} className="wrap-anywhere px-4 py-2">
              <p>
                <strong>{entry.actor}</strong> {describeEntry(entry)}
              </p>
              <p className="text-muted text-xs">
                <time dateTime={entry.createdAt}>{formatTime(entry.createdAt)}</time> ·{" "}
                {[nameAction(entry.action), describeTarget(entry)].filter(Boolean).join(" · ")}
              </p>
            </li>
          ))}
        </ol>
      )}
      <Pager label="Pages of the audit log" path={path} query={query} nextCursor={page?.nextCursor} newestFirst />
    </div>
  );
}

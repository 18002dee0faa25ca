import Form from "next/form";
import { Link } from "@/app/_components/link.tsx";
import type { MemoryState } from "@/lib/domain/memory.ts";
import { SearchBox } from "../_components/search-box.tsx";
import { type Query, withQuery } from "../_lib/links.ts";

export function PreferenceSearch({ query }: { query: Query }) {
  return (
    <Form action="/settings" scroll={false} className="flex gap-2">
      {query.state && <input type="hidden" name="state" value={query.state} />}
      <SearchBox value={query.q} label="Search preferences" placeholder="Search text, subjects and reasons" />
    </Form>
  );
}

const tabs = [
  ["active", "active"],
  ["suggested", "suggested"],
  ["hidden", "hidden"],
  ["superseded", "replaced"],
] as const;

interface StateTabsProps {
  query: Query;
  countByState: Partial<Record<MemoryState, number>>;
}

/** The counts take no notice of a search, so a tab drops it. */
export function StateTabs({ query, countByState }: StateTabsProps) {
  return (
    <nav aria-label="State" className="flex flex-wrap gap-x-4">
      {tabs.map(([state, label]) => (
        <Link
          key={state}
          href={withQuery("/settings", { state: state === "active" ? undefined : state })}
          scroll={false}
          aria-current={!query.id && state === (query.state ?? "active") ? "page" : undefined}
          className="flex h-8 items-center text-muted hover:text-fg aria-[current]:font-semibold aria-[current]:text-fg"
        >
          {countByState[state] ?? 0} {label}
        </Link>
      ))}
    </nav>
  );
}

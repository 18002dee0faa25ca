import Form from "next/form";
import { Link } from "@/app/_components/link.tsx";
import { sourceName } from "@/app/_components/memory-source.tsx";
import { SearchBox } from "@/app/_components/search-box.tsx";
import { VerdictIcon } from "@/app/_components/verdict.tsx";
import { stateNames } from "@/app/_lib/format.ts";
import { type Query, withQuery } from "@/app/_lib/links.ts";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import { verdicts } from "@/lib/domain/citation.ts";
import { type FactOrder, factOrders, memoryStates } from "@/lib/domain/memory.ts";
import { BranchPicker } from "./branch-picker.tsx";
import { QuerySelect } from "./query-select.tsx";

const orderNames: Record<FactOrder, string> = {
  usefulness: "Most useful first",
  use: "Most delivered first",
  age: "Newest first",
  expiry: "Expiring first",
};

export function Filters({ query, page }: { query: Query; page: ResultOf<"browseFacts"> }) {
  const kept = Object.entries(query).filter(([name, value]) => value && name !== "q" && name !== "cursor");
  const counted = (all: string, counts: Map<string, number>, nameOf = (value: string) => value) => [
    { value: "", label: all },
    ...[...counts].map(([value, count]) => ({ value, label: `${nameOf(value)} (${count})` })),
  ];
  const selects = [
    [
      "Sort",
      "sort",
      factOrders.map((order) => ({ value: order === "usefulness" ? "" : order, label: orderNames[order] })),
    ],
    [
      "State",
      "state",
      memoryStates.map((state) => ({ value: state === "active" ? "" : state, label: stateNames[state] })),
    ],
    ["Subject", "subject", counted("All subjects", page.countBySubject)],
    ["Author", "author", counted("All authors", page.countByAuthor)],
    ["Source", "source", counted("All sources", page.countBySource, sourceName)],
    [
      "Use",
      "delivered",
      [
        { value: "", label: "Any use" },
        { value: "never", label: "Never delivered" },
      ],
    ],
  ] as const;
  return (
    <div className="flex flex-wrap items-center gap-2">
      <BranchPicker branches={page.branches} defaultBranch={page.repository.defaultBranch} query={query} />
      <Form action="" className="flex min-w-56 grow basis-2/3 gap-2">
        {kept.map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
        <SearchBox value={query.q} label="Search facts" placeholder="Search text, places and ids" />
      </Form>
      {selects.map(([label, name, options]) => (
        <QuerySelect key={name} label={label} name={name} query={query} options={[...options]} />
      ))}
    </div>
  );
}

interface VerdictTabsProps {
  path: string;
  query: Query;
  countByVerdict: Map<string, number>;
}

export function VerdictTabs({ path, query, countByVerdict }: VerdictTabsProps) {
  const shown = verdicts.filter((verdict) => countByVerdict.has(verdict) || verdict === query.verification);
  const total = [...countByVerdict.values()].reduce((sum, count) => sum + count, 0);
  return (
    <nav aria-label="Verdict" className="flex flex-wrap gap-x-4">
      {[undefined, ...shown].map((verdict) => (
        <Link
          key={verdict ?? "all"}
          href={withQuery(path, { ...query, cursor: undefined, verification: verdict })}
          aria-current={verdict === query.verification ? "page" : undefined}
          className="filter-tab"
        >
          {verdict && <VerdictIcon verdict={verdict} />}
          {verdict ? `${countByVerdict.get(verdict) ?? 0} ${verdict}` : `All ${total}`}
        </Link>
      ))}
    </nav>
  );
}

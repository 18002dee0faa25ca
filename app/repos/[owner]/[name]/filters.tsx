import Form from "next/form";
import { Link } from "@/app/_components/link.tsx";
import { SearchBox } from "@/app/_components/search-box.tsx";
import { VerdictIcon } from "@/app/_components/verdict.tsx";
import { stateNames } from "@/app/_lib/format.ts";
import { type Query, withQuery } from "@/app/_lib/links.ts";
import { verdicts } from "@/lib/domain/citation.ts";
import { memoryStates } from "@/lib/domain/memory.ts";
import { BranchPicker } from "./branch-picker.tsx";
import { QuerySelect } from "./query-select.tsx";

interface FiltersProps {
  query: Query;
  branches: string[];
  defaultBranch: string;
  countBySubject: Map<string, number>;
}

export function Filters({ query, branches, defaultBranch, countBySubject }: FiltersProps) {
  const kept = Object.entries(query).filter(([name, value]) => value && name !== "q" && name !== "cursor");
  const subjects = [...countBySubject].map(([subject, count]) => ({ value: subject, label: `${subject} (${count})` }));
  const states = memoryStates.map((state) => ({ value: state === "active" ? "" : state, label: stateNames[state] }));
  return (
    <div className="flex flex-wrap items-center gap-2">
      <BranchPicker branches={branches} defaultBranch={defaultBranch} query={query} />
      <Form action="" className="flex min-w-56 grow gap-2">
        {kept.map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
        <SearchBox value={query.q} label="Search facts" placeholder="Search text and paths" />
      </Form>
      <QuerySelect
        label="Subject"
        name="subject"
        query={query}
        options={[{ value: "", label: "All subjects" }, ...subjects]}
      />
      <QuerySelect label="State" name="state" query={query} options={states} />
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

import Form from "next/form";
import { verdicts } from "@/lib/domain/citation.ts";
import { learnedSources } from "@/lib/domain/learning.ts";
import { memoryStates, NO_SOURCE } from "@/lib/domain/memory.ts";
import type { OwnedView } from "@/lib/operations/preferences/present-owned.ts";
import { Select } from "../_components/field.tsx";
import { FilterButtons } from "../_components/filter-buttons.tsx";
import { sourceName } from "../_components/memory-source.tsx";
import { SearchBox } from "../_components/search-box.tsx";
import { capitalize, stateNames } from "../_lib/format.ts";
import type { Query } from "../_lib/links.ts";
import { SuggestingInput } from "./suggesting-input.tsx";

export const FACT_FILTERS = ["q", "repository", "author", "source", "verification", "state", "delivered"];

/** The fields suggest the values of the `listed` facts. An entity can have too many for a menu. */
export function FactFilters({ path, filters, listed }: { path: string; filters: Query; listed: OwnedView[] }) {
  const sources = [...listed.flatMap(({ source }) => source.agent ?? []), ...Object.values(learnedSources), NO_SOURCE];
  const selects = [
    ["Verdict", "verification", "All verdicts", verdicts.map((verdict) => [verdict, capitalize(verdict)])],
    ["State", "state", "All states", memoryStates.map((state) => [state, stateNames[state]])],
    ["Use", "delivered", "Any use", [["never", "Never delivered"]]],
  ] as const;
  return (
    <Form action={path} aria-label="Filter the facts" className="grid grid-cols-2 items-end gap-3 lg:grid-cols-3">
      <div className="col-span-full flex gap-2 *:min-w-0">
        <SearchBox value={filters.q} label="Search facts" placeholder="Search text, places and ids" />
      </div>
      <SuggestingInput
        label="Repository"
        name="repository"
        placeholder="name or owner/name"
        defaultValue={filters.repository}
        suggestions={listed.flatMap(({ repository }) => repository ?? [])}
      />
      <SuggestingInput
        label="Author"
        name="author"
        placeholder="login"
        defaultValue={filters.author}
        suggestions={listed.flatMap(({ author }) => author ?? [])}
      />
      <SuggestingInput
        label="Source"
        name="source"
        placeholder="agent"
        defaultValue={filters.source && sourceName(filters.source)}
        suggestions={sources.map(sourceName)}
      />
      {selects.map(([label, name, any, options]) => (
        <Select key={name} label={label} name={name} defaultValue={filters[name]}>
          <option value="">{any}</option>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </Select>
      ))}
      <FilterButtons path={path} filters={filters} />
    </Form>
  );
}

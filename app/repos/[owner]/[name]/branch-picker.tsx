import { GitBranchIcon } from "@primer/octicons-react";
import type { Query } from "@/app/_lib/links.ts";
import { QuerySelect } from "./query-select.tsx";

const MAX_BRANCHES = 1000;

interface BranchPickerProps {
  branches: string[];
  defaultBranch: string;
  query: Query;
}

export function BranchPicker({ branches, defaultBranch, query }: BranchPickerProps) {
  const others = branches.filter((branch) => branch !== defaultBranch).slice(0, MAX_BRANCHES);
  const options = [{ value: "", label: defaultBranch }, ...others.map((branch) => ({ value: branch, label: branch }))];
  const ref = query.ref === defaultBranch ? undefined : query.ref;
  return (
    <span className="flex items-center gap-2">
      <GitBranchIcon className="text-muted" />
      <QuerySelect label="Branch" name="ref" query={{ ...query, ref }} options={options} />
    </span>
  );
}

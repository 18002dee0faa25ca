import { auditActions, auditGroups } from "@/lib/domain/admin-requests.ts";
import { Input, Select } from "../_components/field.tsx";
import { FilterButtons } from "../_components/filter-buttons.tsx";
import { capitalize } from "../_lib/format.ts";
import type { Query } from "../_lib/links.ts";
import { nameAction } from "./audit-sentence.ts";

interface AuditFiltersProps {
  path: string;
  filters: Query;
  byRepository: boolean;
}

export function AuditFilters({ path, filters, byRepository }: AuditFiltersProps) {
  return (
    <form action={path} aria-label="Filter the audit log" className="grid grid-cols-2 items-end gap-3 lg:grid-cols-3">
      <Select label="Action" name="action" defaultValue={filters.action}>
        <option value="">All actions</option>
        {auditGroups.map((group) => (
          <optgroup key={group} label={capitalize(group)}>
            <option value={group}>All {group} actions</option>
            {auditActions
              .filter((action) => action.startsWith(`${group}.`))
              .map((action) => (
                <option key={action} value={action}>
                  {nameAction(action)}
                </option>
              ))}
          </optgroup>
        ))}
      </Select>
      <Input label="Actor" name="actor" placeholder="login" defaultValue={filters.actor} />
      {byRepository && (
        <Input
          label="Repository"
          name="repository"
          placeholder="name or owner/name"
          defaultValue={filters.repository}
        />
      )}
      <Input label="Since" type="date" name="since" defaultValue={filters.since} />
      <Input label="Until" type="date" name="until" defaultValue={filters.until} />
      <FilterButtons path={path} filters={filters} />
    </form>
  );
}

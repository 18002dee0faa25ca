import type { EntityName } from "@/lib/domain/memory.ts";
import { Label, Notice } from "../_components/notices.tsx";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";
import { type Inspected, keyOfEntity } from "./inspected.ts";

interface BillingChoiceProps {
  billing: Inspected["billing"];
  chosen: EntityName | null;
  onChange(entity: EntityName): void;
}

export function BillingChoice({ billing, chosen, onChange }: BillingChoiceProps) {
  if (!billing) {
    return (
      <Notice tone="attention" role="status">
        GitHub did not say which organizations you are in, so their policies and your billing entity are not shown, and
        your agents get no preferences or notes for now. You can still save the switches above.
      </Notice>
    );
  }
  const { choices, active } = billing;
  return (
    <fieldset id="billing" className="flex min-w-0 scroll-mt-4 flex-col gap-2">
      <legend className="mb-1 font-semibold text-base">Default billing entity</legend>
      <p className="text-muted">
        {active?.type === "user"
          ? "You belong to no organization that has Ibid, so your preferences are your own."
          : "It owns the preferences that you store from now on, and its owners can list, export and delete them. Your agents recall only the preferences that it owns."}
      </p>
      {choices.map((entity) => (
        <label key={keyOfEntity(entity)} className="flex items-center gap-2 self-start">
          <input
            type="radio"
            name="billing"
            checked={keyOfEntity(entity) === keyOfEntity(chosen ?? active)}
            onChange={() => onChange(entity)}
          />
          <EntityLabel entity={entity} />
          {keyOfEntity(entity) === keyOfEntity(active) && <Label>Active</Label>}
        </label>
      ))}
    </fieldset>
  );
}

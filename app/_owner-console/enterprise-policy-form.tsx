"use client";

import type { EnterpriseSettings } from "@/lib/domain/admin-requests.ts";
import { DEFAULT_RETENTION_DAYS } from "@/lib/domain/retention.ts";
import { previewEnterprisePolicyAction, updateEnterprisePolicyAction } from "../_lib/actions.ts";
import { type Choice, Choices, labelOf } from "../_shared-policy-forms/choices.tsx";
import { PolicyForm } from "../_shared-policy-forms/policy-form.tsx";
import { PolicyRow } from "../_shared-policy-forms/policy-row.tsx";
import { ReachField } from "../_shared-policy-forms/reach-field.tsx";
import { RetentionRow, validateRetention, type WithTypedDays } from "../_shared-policy-forms/retention-row.tsx";
import { useDraft } from "../_shared-policy-forms/use-draft.ts";
import { describeReach } from "../_shared-policy-forms/wording.ts";

interface Props {
  slug: string;
  settings: EnterpriseSettings;
  organizations: string[];
}

const preferenceChoices: Choice<EnterpriseSettings["preferences"]>[] = [
  {
    value: "delegate",
    label: "Let organizations decide",
    hint: "Preferences are off in each until its owners enable them.",
  },
  {
    value: "enabled",
    label: "Enabled everywhere",
    hint: "Overrides every organization. Each person can still opt out.",
  },
  {
    value: "disabled",
    label: "Disabled everywhere",
    hint: "Overrides every organization. Stored preferences are kept.",
  },
];

const ownerChoices: Choice<boolean>[] = [
  {
    value: false,
    label: "Each organization",
    hint: "Its owners and the enterprise's can list, export and delete them.",
  },
  { value: true, label: "The enterprise", hint: "Only the enterprise's owners can list, export and delete them." },
];

export function EnterprisePolicyForm({ slug, settings, organizations }: Props) {
  const draft = useDraft<WithTypedDays<EnterpriseSettings>>(settings);
  const { values, set } = draft;
  return (
    <PolicyForm
      draft={draft}
      validationError={validateRetention(values.retentionDays)}
      preview={(patch) => previewEnterprisePolicyAction(slug, patch)}
      save={(patch) => updateEnterprisePolicyAction(slug, patch)}
    >
      <PolicyRow
        title="Preferences"
        description="Whether agents may remember how each member likes to work."
        effective={labelOf(preferenceChoices, settings.preferences)}
      >
        <Choices choices={preferenceChoices} value={values.preferences} onChange={set("preferences")} />
      </PolicyRow>
      <PolicyRow
        title="Owner of new preferences"
        description="A preference keeps the owner that it was created with. After a change, those of the former owner are kept but not recalled."
        effective={labelOf(ownerChoices, settings.ownsPreferences)}
      >
        <Choices choices={ownerChoices} value={values.ownsPreferences} onChange={set("ownsPreferences")} />
      </PolicyRow>
      <PolicyRow
        title="Access for facts"
        description="The organizations in which agents may store and recall facts."
        effective={describeReach(settings.facts, "organizations", settings.selectedOrganizations.length)}
      >
        <ReachField
          things="organizations"
          names={organizations}
          reach={values.facts}
          selected={values.selectedOrganizations}
          onReach={set("facts")}
          onSelect={set("selectedOrganizations")}
        />
      </PolicyRow>
      <RetentionRow
        effective={
          settings.retentionDays
            ? `${settings.retentionDays} days, unless an organization sets fewer`
            : `Each organization's own, or ${DEFAULT_RETENTION_DAYS} days`
        }
        value={values.retentionDays}
        onChange={set("retentionDays")}
        hint={`It replaces the default of ${DEFAULT_RETENTION_DAYS} days, even if it is longer. Where an organization sets its own, the shorter period wins. Leave it empty to let organizations decide.`}
      />
    </PolicyForm>
  );
}

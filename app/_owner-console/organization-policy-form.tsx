"use client";

import type { ResultOf } from "@/app/_lib/runtime.ts";
import type { OrganizationSettings } from "@/lib/domain/admin-requests.ts";
import { DEFAULT_RETENTION_DAYS } from "@/lib/domain/retention.ts";
import { TextArea } from "../_components/field.tsx";
import { previewOrganizationPolicyAction, updateOrganizationPolicyAction } from "../_lib/actions.ts";
import { capitalize, plural } from "../_lib/format.ts";
import { type Choice, Choices, labelOf } from "../_shared-policy-forms/choices.tsx";
import { PolicyForm } from "../_shared-policy-forms/policy-form.tsx";
import { PolicyRow } from "../_shared-policy-forms/policy-row.tsx";
import { ReachField } from "../_shared-policy-forms/reach-field.tsx";
import { RetentionRow, validateRetention, type WithTypedDays } from "../_shared-policy-forms/retention-row.tsx";
import { useDraft } from "../_shared-policy-forms/use-draft.ts";
import { describeReach, describeRetention } from "../_shared-policy-forms/wording.ts";

type Props = ResultOf<"inspectOrganizationPolicy"> & { login: string };

const preferenceChoices: Choice<OrganizationSettings["preferences"]>[] = [
  {
    value: "enabled",
    label: "Enabled",
    hint: "Each member can still opt out, and their other organizations must allow it too.",
  },
  {
    value: "disabled",
    label: "Disabled",
    hint: "Members' agents neither store nor recall preferences, in any repository.",
  },
];

const modelChoices: Choice<boolean>[] = [
  { value: false, label: "Not allowed", hint: "Nothing is sent. Ibid learns with its built-in rules alone." },
  {
    value: true,
    label: "Allowed",
    hint: "Sends writers' review comments, the code around them with its path, and similar facts. For a re-check it sends the fact, the diff of its code and a few related lines. Secrets are masked, and sensitive files left out.",
  },
];

function describeModel(chosen: Props["chosenModel"]): string {
  const where = chosen
    ? `This server's operator has chosen ${chosen.name} at ${chosen.host}, and can choose another.`
    : "This server's operator has chosen none, so nothing is sent until they do.";
  return `Whether a model may judge and word the rules in review comments, and re-check facts. ${where}`;
}

const lockOf = (slug: string | null) => (slug ? { level: "enterprise", name: slug } : null);

export function OrganizationPolicyForm({ login, settings, effective, enterprise, chosenModel, repositories }: Props) {
  const draft = useDraft<WithTypedDays<OrganizationSettings>>(settings);
  const { values, set } = draft;
  const { setBy } = effective.retention;
  const isShortened = setBy?.level === "enterprise" && settings.retentionDays !== null;
  return (
    <PolicyForm
      draft={draft}
      validationError={validateRetention(values.retentionDays)}
      preview={(patch) => previewOrganizationPolicyAction(login, patch)}
      save={(patch) => updateOrganizationPolicyAction(login, patch)}
    >
      <PolicyRow
        title="Preferences"
        description={`Whether agents may remember how each member likes to work.${enterprise?.ownsPreferences ? ` New ones belong to the enterprise ${enterprise.slug}.` : ""}`}
        effective={capitalize(effective.preferences.value)}
        lockedBy={lockOf(effective.preferences.lockedBy)}
      >
        <Choices choices={preferenceChoices} value={values.preferences} onChange={set("preferences")} />
      </PolicyRow>
      <PolicyRow
        title="Access for facts"
        description="The repositories in which agents may store and recall facts."
        effective={describeReach(effective.facts.value, "repositories", settings.selectedRepositories.length)}
        lockedBy={lockOf(effective.facts.lockedBy)}
      >
        <ReachField
          things="repositories"
          names={repositories}
          reach={values.facts}
          selected={values.selectedRepositories}
          onReach={set("facts")}
          onSelect={set("selectedRepositories")}
        />
      </PolicyRow>
      <RetentionRow
        effective={describeRetention(effective.retention)}
        lockedBy={isShortened ? setBy : null}
        value={values.retentionDays}
        onChange={set("retentionDays")}
        hint={
          enterprise?.retentionDays
            ? `Leave it empty for the enterprise's ${enterprise.retentionDays} days. The shorter period wins.`
            : `Leave it empty for the default of ${DEFAULT_RETENTION_DAYS} days.`
        }
      />
      <PolicyRow
        title="Sensitive paths"
        description="Files that no new fact may cite, in any of the organization's repositories. Facts that already do stay and name the path that they cited, but its code is never shown or sent."
        effective={settings.sensitivePaths.length > 0 ? plural(settings.sensitivePaths.length, "glob") : "None"}
      >
        <TextArea
          label="Globs"
          hint="One a line, matched as in .gitignore, such as secrets/ or *.pem. None may start with !."
          className="font-mono"
          rows={4}
          spellCheck={false}
          autoCapitalize="none"
          value={values.sensitivePaths.join("\n")}
          onChange={(event) => set("sensitivePaths")(event.target.value.split("\n"))}
        />
      </PolicyRow>
      <PolicyRow
        title="Model"
        description={describeModel(chosenModel)}
        effective={
          settings.model && !chosenModel ? "Allowed, but none is chosen" : labelOf(modelChoices, settings.model)
        }
      >
        <Choices choices={modelChoices} value={values.model} onChange={set("model")} />
      </PolicyRow>
    </PolicyForm>
  );
}

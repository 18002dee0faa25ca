"use client";

import { previewRepositoryPolicyAction, updateRepositoryPolicyAction } from "@/app/_lib/actions.ts";
import { plural } from "@/app/_lib/format.ts";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import { type Choice, Choices, labelOf } from "@/app/_shared-policy-forms/choices.tsx";
import { PolicyForm } from "@/app/_shared-policy-forms/policy-form.tsx";
import { PolicyRow } from "@/app/_shared-policy-forms/policy-row.tsx";
import { useDraft } from "@/app/_shared-policy-forms/use-draft.ts";
import { describeRetention } from "@/app/_shared-policy-forms/wording.ts";
import type { RepositorySettings } from "@/lib/domain/admin-requests.ts";

type Props = ResultOf<"inspectRepositoryPolicy">;

const factChoices: Choice<boolean>[] = [
  { value: true, label: "On", hint: "Agents store and recall facts, and pull requests are checked against them." },
  { value: false, label: "Off", hint: "Nothing is stored or recalled. Writers can still see and delete stored facts." },
];

const learningChoices: Choice<boolean>[] = [
  {
    value: true,
    label: "Learn",
    hint: "Rules in the repository's files become facts, and rules in reviews suggestions.",
  },
  { value: false, label: "Do not learn", hint: "Only what people and agents store is added. Nothing is deleted." },
];

const approvalChoices: Choice<boolean>[] = [
  { value: false, label: "Not required", hint: "Agents get a fact as soon as it is stored." },
  {
    value: true,
    label: "Required",
    hint: "A new or edited fact is only suggested until another writer, or an admin, approves it.",
  },
];

const conclusionChoices: Choice<RepositorySettings["checkConclusion"]>[] = [
  { value: "neutral", label: "Neutral", hint: "The check reports it, and never holds up a merge." },
  { value: "failure", label: "Failure", hint: "The check fails, which blocks the merge if a branch rule requires it." },
];

export function RepositoryPolicyForm({ repository, settings, facts, retention, sensitivePaths }: Props) {
  const draft = useDraft(settings);
  const { values, set } = draft;
  const name = `${repository.owner}/${repository.name}`;
  return (
    <PolicyForm
      draft={draft}
      preview={(patch) => previewRepositoryPolicyAction(name, patch)}
      save={(patch) => updateRepositoryPolicyAction(name, patch)}
    >
      <PolicyRow
        title="Facts"
        description="Whether agents may remember facts about this repository."
        effective={labelOf(factChoices, facts.allowed)}
        lockedBy={facts.parts.find(({ level, effect }) => effect === "blocks" && level !== "repository")}
      >
        <Choices choices={factChoices} value={values.facts} onChange={set("facts")} />
      </PolicyRow>
      <PolicyRow
        title="Learning"
        description="Learn from reviews and from the repository's files, without being told."
        effective={facts.allowed ? (settings.learning ? "On" : "Off") : "Off, since facts are"}
      >
        <Choices choices={learningChoices} value={values.learning} onChange={set("learning")} />
      </PolicyRow>
      <PolicyRow
        title="Approval of new facts"
        description="Applies to every way in: agents, pull requests and the API."
        effective={labelOf(approvalChoices, settings.requireApproval)}
      >
        <Choices choices={approvalChoices} value={values.requireApproval} onChange={set("requireApproval")} />
      </PolicyRow>
      <PolicyRow
        title="The check's conclusion"
        description="What Ibid's check concludes when a pull request makes a fact stale."
        effective={labelOf(conclusionChoices, settings.checkConclusion)}
      >
        <Choices choices={conclusionChoices} value={values.checkConclusion} onChange={set("checkConclusion")} />
      </PolicyRow>
      <PolicyRow
        title="Retention"
        description="How long a fact is kept after its creation or last upvote. Only organization and enterprise owners can change it."
        effective={describeRetention(retention)}
      />
      {sensitivePaths.length > 0 && (
        <PolicyRow
          title="Sensitive paths"
          description="Files that no fact may cite. Only the organization's owners can change them."
          effective={`${plural(sensitivePaths.length, "glob")}, set by the organization ${repository.owner}`}
        >
          <p className="wrap-anywhere whitespace-pre-line font-mono">{sensitivePaths.join("\n")}</p>
        </PolicyRow>
      )}
    </PolicyForm>
  );
}

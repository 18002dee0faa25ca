"use client";

import { LockIcon } from "@primer/octicons-react";
import { type ReactNode, useId, useState } from "react";
import { ActionForm } from "../_components/action-form.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { updateSettingsAction } from "../_lib/actions.ts";
import { ConflictNotice } from "../_shared-policy-forms/conflict-notice.tsx";
import { useDraft } from "../_shared-policy-forms/use-draft.ts";
import { RulingParts } from "../_shared-settings/ruling.tsx";
import { BillingChoice } from "./billing-choice.tsx";
import type { Inspected } from "./inspected.ts";

const onOrOff = (isOn: boolean) => (isOn ? "on" : "off");

export function SettingsForm({ inspected: { settings, preferences, billing } }: { inspected: Inspected }) {
  const draft = useDraft(settings);
  const [isSaved, setSaved] = useState(false);
  const { run, pending, error } = useAction();
  const lock = preferences?.parts.find(({ level, effect }) => effect === "blocks" && level !== "user");
  const mustChoose = billing?.active === null;
  const bind = (name: "preferences" | "facts" | "requireApproval") => ({
    checked: draft.values[name],
    onChange: draft.set(name),
  });
  function save() {
    setSaved(false);
    run(
      () => updateSettingsAction(draft.patch),
      (saved) => {
        draft.accept(saved);
        setSaved(true);
      },
      draft.reload,
    );
  }
  return (
    <ActionForm className="flex flex-col gap-4" onSubmit={save}>
      <div className="box divide-y">
        <Switch
          label="Remember my preferences"
          effective={preferences ? onOrOff(preferences.allowed) : "unknown"}
          {...bind("preferences")}
        >
          <p>Your agents store and recall how you like to work.</p>
          {lock && (
            <p className="text-fg">
              <LockIcon className="inline" /> Locked off by the {lock.level} <strong>{lock.name}</strong>. One of its
              owners can change that. Your choice is kept until then.
            </p>
          )}
          {preferences?.needsBillingEntity && (
            <p className="text-fg">Off until you choose a default billing entity below.</p>
          )}
          {preferences && (
            <details>
              <summary className="cursor-pointer text-accent">Each level's decision</summary>
              <div className="mt-2 text-fg">
                <RulingParts parts={preferences.parts} />
              </div>
            </details>
          )}
        </Switch>
        <Switch
          label="Let my agents use repository facts"
          effective={settings.facts && mustChoose ? "recall only" : onOrOff(settings.facts)}
          {...bind("facts")}
        >
          <p>For your own agents only. A repository, or its owners, can still turn its facts off.</p>
        </Switch>
        <Switch
          label="Ask me to approve each store"
          effective={onOrOff(settings.requireApproval)}
          {...bind("requireApproval")}
        >
          <p>What your agents store or edit is not recalled until it is approved.</p>
        </Switch>
      </div>
      <BillingChoice
        billing={billing}
        chosen={draft.values.defaultBillingEntity}
        onChange={draft.set("defaultBillingEntity")}
      />
      <ConflictNotice changes={draft.conflict} />
      <ErrorNotice message={error} />
      <div className="flex items-center gap-3">
        <button type="submit" className="button button-primary" disabled={pending}>
          Save settings
        </button>
        <span aria-live="polite" className="text-muted">
          {draft.isChanged ? "Not saved yet." : isSaved && !pending && "Saved."}
        </span>
      </div>
    </ActionForm>
  );
}

interface SwitchProps {
  label: string;
  checked: boolean;
  /** What holds now: the saved choice, after the levels above. */
  effective: "on" | "off" | "recall only" | "unknown";
  onChange(checked: boolean): void;
  children: ReactNode;
}

function Switch({ label, checked, effective, onChange, children }: SwitchProps) {
  const id = useId();
  return (
    <div className="flex gap-3 px-4 py-3">
      <input
        id={id}
        type="checkbox"
        className="mt-0.5"
        aria-describedby={`${id}-effective`}
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <div className="wrap-anywhere flex min-w-0 grow flex-col gap-1 text-muted">
        <div className="flex flex-wrap justify-between gap-x-4">
          <label htmlFor={id} className="font-semibold text-fg">
            {label}
          </label>
          <span id={`${id}-effective`}>
            In effect: <strong className={effective === "on" ? "text-success" : "text-fg"}>{effective}</strong>
          </span>
        </div>
        {children}
      </div>
    </div>
  );
}

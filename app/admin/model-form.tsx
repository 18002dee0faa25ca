"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import type { Operations } from "@/lib/operations/index.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { ConfirmedButton } from "../_components/confirmed-button.tsx";
import { Field } from "../_components/field.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { chooseModelAction, listModelsAction, removeModelAction } from "../_lib/actions.ts";
import type { Attempt } from "../_lib/attempt.ts";
import { plural } from "../_lib/format.ts";
import { type Connection, ConnectionFields } from "./connection-fields.tsx";

type Saved = Awaited<ReturnType<Operations["getModel"]>>["choice"];

const blank: Connection = { provider: "openai-compatible", baseUrl: "", apiKey: "" };

export function ModelForm({ saved }: { saved: Saved }) {
  const router = useRouter();
  const { run, pending, error } = useAction();
  const [connection, setConnection] = useState(
    saved ? { provider: saved.provider, baseUrl: saved.baseUrl, apiKey: "" } : blank,
  );
  const [models, setModels] = useState(saved ? [saved.model] : []);
  const [model, setModel] = useState(saved?.model ?? "");
  const [outcome, setOutcome] = useState("");
  const { provider, baseUrl } = connection;
  const request = { provider, baseUrl, apiKey: connection.apiKey.trim() || undefined };

  function change(next: Connection) {
    // Another provider has other models.
    if (next.provider !== provider || next.baseUrl !== baseUrl) offer([]);
    setConnection(next);
    setOutcome("");
  }

  function offer(listed: string[]) {
    setModels(listed);
    setModel((picked) => (listed.includes(picked) ? picked : ""));
  }

  function act<Value>(action: () => Promise<Attempt<Value>>, conclude: (value: Value) => string) {
    if (pending) return;
    setOutcome("");
    run(action, (value) => setOutcome(conclude(value)));
  }

  const list = () =>
    act(
      () => listModelsAction(request),
      ({ models: listed }) => {
        offer(listed);
        if (listed.length === 0) return "The provider has no models. Add one there, and list them again.";
        return `The provider lists ${plural(listed.length, "model")}. Pick one, and save.`;
      },
    );

  const save = () =>
    act(
      () => chooseModelAction({ ...request, model }),
      ({ choice }) => {
        setConnection({ provider, baseUrl: choice?.baseUrl ?? baseUrl, apiKey: "" });
        router.refresh();
        return "Saved.";
      },
    );

  const turnOff = () =>
    act(removeModelAction, () => {
      change(blank);
      router.refresh();
      return "The model is off.";
    });

  return (
    <>
      <ActionForm className="box flex flex-col gap-4 p-4" onSubmit={model ? save : list}>
        <ConnectionFields connection={connection} keyIsSavedFor={saved?.hasKey ? saved : undefined} onChange={change} />
        <div className="flex flex-wrap items-end gap-2">
          <div className="min-w-0 grow basis-48">
            <Field label="Model">
              {(control) => (
                <select {...control} value={model} onChange={(event) => setModel(event.target.value)}>
                  <option value="">{models.length > 0 ? "Pick a model" : "List the models first"}</option>
                  {models.map((id) => (
                    <option key={id} value={id}>
                      {id}
                    </option>
                  ))}
                </select>
              )}
            </Field>
          </div>
          <button type="button" className="button" onClick={list}>
            List models
          </button>
        </div>
        <ErrorNotice message={pending ? undefined : error} />
        <div className="flex flex-wrap items-center gap-3">
          <button type="submit" className="button button-primary" disabled={!model}>
            Save
          </button>
          <p role="status" className="text-muted">
            {pending ? "Working…" : outcome}
          </p>
        </div>
      </ActionForm>
      {saved && (
        <div>
          <ConfirmedButton
            question="Turn off the model?"
            consequence="Nothing more is sent to it, and its saved key is erased. What it suggested stays."
            answer="Turn off"
            onConfirm={turnOff}
          >
            Turn off the model
          </ConfirmedButton>
        </div>
      )}
    </>
  );
}

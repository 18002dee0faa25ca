"use client";

import { useMemo, useState } from "react";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import { ActionForm } from "../../_components/action-form.tsx";
import { ConfirmedButton } from "../../_components/confirmed-button.tsx";
import { Input, Select } from "../../_components/field.tsx";
import { ErrorNotice } from "../../_components/notices.tsx";
import { useAction } from "../../_components/use-action.ts";
import { chooseModelAction, listModelsAction, removeModelAction } from "../../_lib/actions.ts";
import type { Attempt } from "../../_lib/attempt.ts";
import { plural } from "../../_lib/format.ts";
import { ConflictNotice } from "../../_shared-policy-forms/conflict-notice.tsx";
import { useDraft } from "../../_shared-policy-forms/use-draft.ts";
import { type Connection, ConnectionFields } from "./connection-fields.tsx";

type Status = ResultOf<"getModel">;

/** The connection is one field, so that a merge never pairs a typed key with someone else's URL. */
function fieldsOf({ choice, revision }: Pick<Status, "choice" | "revision">) {
  const connection: Connection = {
    provider: choice?.provider ?? "openai-compatible",
    baseUrl: choice?.baseUrl ?? "",
    apiKey: "",
  };
  return { connection, chosenModel: choice?.model ?? "", revision };
}

function withoutKey({ connection, ...edits }: Partial<ReturnType<typeof fieldsOf>>) {
  // The server refuses a URL with a user or a query, since either may be a credential.
  if (!connection || /[@?#]/.test(connection.baseUrl)) return edits;
  return { ...edits, connection: { ...connection, apiKey: "" } };
}

export function ModelForm({ status }: { status: Status }) {
  const saved = status.choice;
  const { run, pending, error } = useAction();
  const draft = useDraft(
    useMemo(() => fieldsOf(status), [status]),
    withoutKey,
  );
  const { connection, chosenModel: model, revision } = draft.values;
  const [listed, setListed] = useState<string[]>([]);
  const models = model && !listed.includes(model) ? [model, ...listed] : listed;
  const [outcome, setOutcome] = useState("");
  const { provider, baseUrl } = connection;
  const request = { provider, baseUrl, apiKey: connection.apiKey.trim() || undefined };

  function change(next: Connection) {
    // Another provider has other models.
    if (next.provider !== provider || next.baseUrl !== baseUrl) {
      setListed([]);
      const isSaved = next.provider === saved?.provider && next.baseUrl === saved.baseUrl;
      draft.set("chosenModel")(isSaved ? saved.model : "");
    }
    draft.set("connection")(next);
    setOutcome("");
  }

  function pick(name: string) {
    draft.set("chosenModel")(name);
    setOutcome("");
  }

  function discard() {
    draft.discard();
    setListed([]);
    setOutcome("");
  }

  function act<Value>(action: () => Promise<Attempt<Value>>, conclude: (value: Value) => string) {
    if (pending) return;
    setOutcome("");
    run(action, (value) => setOutcome(conclude(value)), draft.reload);
  }

  const list = () =>
    act(
      () => listModelsAction(request),
      ({ models: ids }) => {
        setListed(ids);
        if (ids.length === 0) return "The provider has no models. Add one there, and list them again.";
        return `The provider lists ${plural(ids.length, "model")}. Pick one, and save.`;
      },
    );

  const save = () =>
    act(
      () => chooseModelAction({ ...request, model, revision }),
      (answer) => {
        draft.accept(fieldsOf(answer));
        return "Saved.";
      },
    );

  const turnOff = () =>
    act(
      () => removeModelAction({ revision }),
      () => {
        setListed([]);
        draft.accept(fieldsOf({ choice: null, revision }));
        return "The model is off.";
      },
    );

  return (
    <>
      <ActionForm draft={false} className="box flex flex-col gap-4 p-4" onSubmit={model ? save : list}>
        <ConnectionFields connection={connection} keyIsSavedFor={saved?.hasKey ? saved : undefined} onChange={change} />
        <div className="flex flex-wrap items-end gap-2">
          <div className="min-w-0 grow basis-48">
            <Select label="Model" value={model} onChange={(event) => pick(event.target.value)}>
              <option value="">{models.length > 0 ? "Pick a model" : "List the models first"}</option>
              {models.map((id) => (
                <option key={id} value={id}>
                  {id}
                </option>
              ))}
            </Select>
          </div>
          <button type="button" className="button" onClick={list}>
            List models
          </button>
        </div>
        <Input
          label="Name"
          hint="Or type one that is not listed, such as an Azure OpenAI deployment. Saving tests it with one request."
          value={model}
          spellCheck={false}
          onChange={(event) => pick(event.target.value.trim())}
        />
        <ConflictNotice changes={draft.conflict} />
        <ErrorNotice message={pending ? undefined : error} />
        <div className="flex flex-wrap items-center gap-3">
          <button type="submit" className="button button-primary" disabled={!model}>
            Save
          </button>
          <button
            type="button"
            className="button"
            aria-disabled={!draft.isChanged && !draft.conflict}
            onClick={discard}
          >
            Discard
          </button>
          <p role="status" className="text-muted">
            {pending ? "Working…" : outcome || (draft.isChanged && "Not saved yet.")}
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

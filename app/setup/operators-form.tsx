"use client";

import { ActionForm } from "../_components/action-form.tsx";
import { Input } from "../_components/field.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { changeOperatorsAction } from "./actions.ts";

export function OperatorsForm({ operators }: { operators: string[] }) {
  const { run, pending, error } = useAction();
  return (
    <ActionForm
      className="flex flex-col gap-2"
      onSubmit={(entered) => run(() => changeOperatorsAction(Object.fromEntries(entered)))}
    >
      <Input
        label="Operators"
        hint="Correct a login here. If several servers share the database, restart the others afterwards."
        name="Operators"
        defaultValue={operators.join(", ")}
        autoCapitalize="none"
        spellCheck={false}
      />
      <ErrorNotice message={error} />
      <button type="submit" className="button self-start" disabled={pending}>
        Change operators
      </button>
    </ActionForm>
  );
}

"use client";

import { useState } from "react";
import type { TokenScope } from "@/lib/domain/access.ts";
import type { TokenHolder, TokenView } from "@/lib/operations/admin/tokens.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { ConfirmedButton } from "../_components/confirmed-button.tsx";
import { Input, Select } from "../_components/field.tsx";
import { recordAction } from "../_components/last-action.ts";
import { ErrorNotice, Label, Notice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { createTokenAction, revokeTokenAction } from "../_lib/actions.ts";
import { formatDate } from "../_lib/format.ts";
import { type Choice, Choices, labelOf } from "../_shared-policy-forms/choices.tsx";

interface TokensProps {
  holder: TokenHolder;
  tokens: TokenView[];
}

const scopeChoices: Choice<TokenScope>[] = [
  {
    value: "memory",
    label: "Memory",
    hint: "For agents. It recalls, stores, votes, edits, imports, exports and deletes single memories.",
  },
  {
    value: "admin",
    label: "Admin",
    hint: "For your own scripts. Where you can, it also approves, changes settings and policy, deletes in bulk, reads audit logs and manages tokens.",
  },
];

type Created = { id: string; token: string };

const COPY_NOW = "Copy your token now. It is not shown again.";

export function Tokens({ holder, tokens }: TokensProps) {
  const [created, setCreated] = useState<Created & { wasListed?: boolean }>();
  const isListed = tokens.some(({ id }) => id === created?.id);
  // It may be revoked in another tab, or belong on another page of the list.
  if (created && isListed !== Boolean(created.wasListed))
    setCreated(isListed ? { ...created, wasListed: true } : undefined);
  return (
    <div className="flex flex-col gap-3">
      <TokenList holder={holder} tokens={tokens} />
      <h3 className="mt-2 font-semibold text-base">New token</h3>
      {created && (
        <Notice tone="success" role="status">
          {COPY_NOW}
          <code className="mt-1 block select-all font-semibold">{created.token}</code>
        </Notice>
      )}
      <NewTokenForm holder={holder} onCreated={setCreated} />
    </div>
  );
}

function TokenList({ holder, tokens }: TokensProps) {
  const { run, pending, error } = useAction();
  return (
    <>
      <ErrorNotice message={error} />
      <ul className="box divide-y">
        {tokens.length === 0 && <li className="px-4 py-3 text-muted">There are no tokens. Create one below.</li>}
        {tokens.map((token) => (
          <li key={token.id} className="flex items-center justify-between gap-3 px-4 py-3">
            <div className="wrap-anywhere">
              <strong className="mr-2">{token.name}</strong>
              <Label>{labelOf(scopeChoices, token.scope)}</Label> {token.readOnly && <Label>Read-only</Label>}{" "}
              {token.surface && <Label>{token.surface}</Label>}
              <p className="text-muted text-xs">
                Created {formatDate(token.createdAt)} ·{" "}
                {token.expiresAt ? `expires ${formatDate(token.expiresAt)}` : "never expires"}
              </p>
            </div>
            <ConfirmedButton
              question={`Revoke ${token.name}?`}
              consequence={`Whatever uses this token${token.scope === "admin" ? ", or one that it created," : ""} loses access at once.`}
              answer="Revoke token"
              disabled={pending}
              onConfirm={() => run(() => revokeTokenAction(holder, token.id))}
            >
              Revoke
            </ConfirmedButton>
          </li>
        ))}
      </ul>
    </>
  );
}

function NewTokenForm({ holder, onCreated }: { holder: TokenHolder; onCreated(created: Created): void }) {
  const { run, pending, error, refresh } = useAction();
  const [scope, setScope] = useState<TokenScope>("memory");
  function create(fields: FormData, form: HTMLFormElement) {
    const request = {
      name: fields.get("name"),
      scope,
      expiresInDays: fields.get("days") || undefined,
      surface: String(fields.get("surface")).trim() || undefined,
      readOnly: fields.has("readOnly"),
    };
    run(
      () => createTokenAction(holder, request),
      ({ id, token }) => {
        onCreated({ id, token });
        // If the page then fails to load, this is the only place that still shows it.
        recordAction(true, { name: "token", text: `${COPY_NOW} ${token}` });
        form.reset();
        setScope("memory");
        refresh();
      },
    );
  }
  return (
    <ActionForm className="flex max-w-lg flex-col gap-4" onSubmit={create}>
      <Input label="Name" hint="What will use it." name="name" required />
      {holder.type === "user" && (
        <fieldset className="min-w-0">
          <legend className="mb-2 font-semibold">Scope</legend>
          <Choices choices={scopeChoices} value={scope} onChange={setScope} />
        </fieldset>
      )}
      <Select label="Expires" name="days" defaultValue="90">
        <option value="30">In 30 days</option>
        <option value="90">In 90 days</option>
        <option value="365">In a year</option>
        <option value="">Never</option>
      </Select>
      <Input
        label="Surface (optional)"
        hint="Binds a memory token to one use. code-review and autofix never get preferences."
        name="surface"
        placeholder="code-review"
      />
      <label className="flex items-center gap-2">
        <input type="checkbox" name="readOnly" />
        Read-only: it can recall and list, but not store, vote or delete
      </label>
      <ErrorNotice message={error} />
      <button type="submit" className="button button-primary self-start" disabled={pending}>
        Create token
      </button>
    </ActionForm>
  );
}

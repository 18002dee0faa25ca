"use client";

import { useRef, useState } from "react";
import { ActionForm } from "../_components/action-form.tsx";
import { Field, Input } from "../_components/field.tsx";
import { SAVED_EVENT } from "../_components/use-typed-text.ts";
import { ImportReport } from "./import-report.tsx";
import { useImport } from "./use-import.ts";

export function ImportForm({ initialRepository }: { initialRepository: string }) {
  const [file, setFile] = useState<File>();
  const [repository, setRepository] = useState(initialRepository);
  const [me, setMe] = useState(false);
  const [keepsNamed, setKeepsNamed] = useState(false);
  const [encoding, setEncoding] = useState("");
  const { status, start, reset } = useImport();
  const destination = me ? { me: "true" } : { [keepsNamed ? "repository" : "into"]: repository.trim() };
  const query = { ...destination, encoding: encoding.trim() };
  const isStoring = status !== undefined && !status.dryRun && !status.summary && !status.error;
  const fields = useRef<HTMLFieldSetElement>(null);

  async function store(chosen: File) {
    if (await start(chosen, query, false)) fields.current?.form?.dispatchEvent(new Event(SAVED_EVENT));
  }

  return (
    <>
      <ActionForm
        className="flex flex-col gap-4"
        draft={`into ${initialRepository}`}
        onSubmit={() => file && void start(file, query, true)}
      >
        {/* A preview holds only for the choices that it was made with. */}
        <fieldset ref={fields} disabled={isStoring} className="flex min-w-0 flex-col gap-4" onChangeCapture={reset}>
          <Field label="File" hint="JSON, JSON Lines, CSV or Markdown, up to 50 MB.">
            {(control) => (
              <input
                {...control}
                type="file"
                required
                className="w-full min-w-0 text-muted file:mr-3 file:h-8 file:cursor-pointer file:rounded-md file:border file:border-line file:bg-(--button-default-bgColor-rest) file:px-3 file:font-medium file:text-fg"
                onChange={({ target }) => {
                  const chosen = target.files?.[0];
                  setFile(chosen);
                  if (chosen) void start(chosen, query, true);
                }}
              />
            )}
          </Field>
          <Input
            label="Encoding"
            hint="Such as windows-1250 or windows-1252. Leave it empty to detect it."
            autoCapitalize="none"
            spellCheck={false}
            value={encoding}
            onChange={({ target }) => setEncoding(target.value)}
          />
          <Input
            label="Repository"
            hint={
              keepsNamed
                ? "For records that name no repository."
                : "Every fact goes there. Leave it empty to send each to the repository that it names."
            }
            className="disabled:opacity-50"
            placeholder="owner/name"
            autoCapitalize="none"
            spellCheck={false}
            disabled={me}
            value={repository}
            onChange={({ target }) => setRepository(target.value)}
          />
          <label className="flex items-center gap-2">
            <input
              type="checkbox"
              disabled={me}
              checked={keepsNamed || me}
              onChange={({ target }) => setKeepsNamed(target.checked)}
            />
            Keep each record in the repository that it names
          </label>
          <label className="flex items-center gap-2">
            <input type="checkbox" checked={me} onChange={({ target }) => setMe(target.checked)} />
            Import records that name no repository as my preferences
          </label>
          <button type="submit" className="button self-start">
            Preview
          </button>
        </fieldset>
      </ActionForm>
      {file && status && <ImportReport status={status} onImport={() => void store(file)} />}
    </>
  );
}

import { useEffect, useEffectEvent, useState } from "react";
import { readDraft } from "@/app/_components/draft-store.ts";
import { useAction } from "@/app/_components/use-action.ts";
import { draftKey } from "@/app/_components/use-typed-text.ts";
import type { Attempt } from "@/app/_lib/attempt.ts";
import { focusRow } from "./use-queue-keys.ts";

/** What both queues track for each row: an open form, an action under way, and an error. */
export function useQueueRows<Row extends { id: string }>(listed: Row[]) {
  const { run, refresh } = useAction();
  const [open, setOpen] = useState<Row[]>([]);
  const [busy, setBusy] = useState<string[]>([]);
  const [errors, setErrors] = useState<Record<string, string | undefined>>({});

  const reopen = useEffectEvent(() => setOpen(listed.filter(({ id }) => readDraft(draftKey(id)))));
  useEffect(() => reopen(), []);

  const setError = (id: string, message?: string) => setErrors((earlier) => ({ ...earlier, [id]: message }));
  const isOpen = (id: string) => open.some((row) => row.id === id);

  return {
    /** A row whose form is open stays, even once someone else has taken it out of the queue. */
    rows: [...open.filter(({ id }) => !listed.some((row) => row.id === id)), ...listed],
    errors,
    setError,
    isOpen,
    isBusy: (id: string) => busy.includes(id),
    open: (id: string) => isOpen(id) || setOpen([...open, ...listed.filter((row) => row.id === id)]),
    close(id: string, { focus = true } = {}) {
      setOpen((earlier) => earlier.filter((row) => row.id !== id));
      setError(id);
      if (focus) focusRow(id);
    },
    /** Rows that are busy already are left out. Others need not wait, so that quick keys are not dropped. */
    act<Value>(
      asked: string[],
      action: (ids: string[]) => Promise<Attempt<Value>>,
      onSuccess: (value: Value, ids: string[]) => void,
    ) {
      const ids = asked.filter((id) => !busy.includes(id));
      const [first] = ids;
      if (!first) return;
      const release = () => setBusy((earlier) => earlier.filter((id) => !ids.includes(id)));
      setBusy((earlier) => [...earlier, ...ids]);
      for (const id of ids) setError(id);
      run(
        () => action(ids).finally(release),
        (value) => {
          onSuccess(value, ids);
          refresh();
        },
        undefined,
        (message, { code }) => {
          setError(first, message);
          // The row has changed, and must be read before it is decided.
          if (code === "conflict") refresh();
        },
      );
    },
  };
}

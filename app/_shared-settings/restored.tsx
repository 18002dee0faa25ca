"use client";

import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { eraseDraftsOf } from "../_components/draft-store.ts";
import { Notice } from "../_components/notices.tsx";
import { StoredText } from "../_components/stored-text.tsx";
import { previewRestoredAction } from "../_lib/actions.ts";
import type { Attempt } from "../_lib/attempt.ts";
import type { ResultOf } from "../_lib/runtime.ts";

// Deleting a replacement makes what it replaced active again. These say so before and after.

type Restored = ResultOf<"previewRestored">;
type Holder = { type: "repository"; name: string } | { type: "user" };

const SHOWN = 5;
const NONE: Restored = [];

// Outside React, since the row or the page with the button is gone by the time that the list tells of it.
let lastRestored = NONE;
const listeners = new Set<() => void>();

function announce(restored: Restored): void {
  lastRestored = restored;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Runs a delete, erases its drafts, and has `RestoredNotice` tell what it brought back. */
export async function tellingRestored<Value>(of: Holder, ids: string[], remove: () => Promise<Attempt<Value>>) {
  const { value: restored = NONE } = await previewRestoredAction(of, { ids });
  const outcome = await remove();
  if (outcome.problem) return outcome;
  eraseDraftsOf(ids);
  announce(restored);
  return outcome;
}

export function RestoredNotice() {
  const restored = useSyncExternalStore(
    subscribe,
    () => lastRestored,
    () => NONE,
  );
  useEffect(() => () => announce(NONE), []);
  return <RestoredList restored={restored}>Active again, since you deleted the replacement:</RestoredList>;
}

/** For a delete's dialog. It asks when that opens, since every row has one. */
export function RestoreWarning({ of, ids }: { of: Holder; ids: string[] }) {
  const [restored, setRestored] = useState(NONE);
  const anchor = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const dialog = anchor.current?.closest("dialog");
    if (!dialog) return;
    const observer = new MutationObserver(async () => {
      const outcome = dialog.open ? await previewRestoredAction(of, { ids }).catch(() => undefined) : undefined;
      setRestored(outcome?.value ?? NONE);
    });
    observer.observe(dialog, { attributeFilter: ["open"] });
    return () => observer.disconnect();
  }, [of, ids]);
  return (
    <>
      <span ref={anchor} hidden />
      <RestoredList restored={restored}>
        This deletes a replacement, so what it replaced becomes active again:
      </RestoredList>
    </>
  );
}

function RestoredList({ restored, children }: { restored: Restored; children: string }) {
  if (restored.length === 0) return null;
  return (
    <Notice tone="attention" role="status">
      {children}
      <ul className="list-disc pl-5">
        {restored.slice(0, SHOWN).map(({ id, text }) => (
          <li key={id}>
            <StoredText text={text} />
          </li>
        ))}
        {restored.length > SHOWN && <li>{restored.length - SHOWN} more</li>}
      </ul>
    </Notice>
  );
}

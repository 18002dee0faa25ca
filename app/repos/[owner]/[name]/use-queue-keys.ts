import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";

export const rowId = (id: string) => `row-${id}`;

export function focusRow(id: string | undefined): void {
  if (id) document.getElementById(rowId(id))?.focus();
}

/** J and K move from anywhere on the page. The other keys act only while a row has the focus. */
export function useQueueKeys(ids: string[], actions: Record<string, (id: string) => void>): void {
  // When the row in focus leaves, the next takes over, in the same paint so that a quick key finds it. A row that the
  // person has moved on to meanwhile keeps the focus.
  const shown = useRef(ids);
  const focused = useRef<string>(undefined);
  useLayoutEffect(() => {
    const from = focused.current;
    if (from && !ids.includes(from))
      focusRow(shown.current.slice(shown.current.indexOf(from)).find((id) => ids.includes(id)) ?? ids.at(-1));
    shown.current = ids;
    if (ids.length === 0) focused.current = undefined;
  });
  const indexOf = (target: EventTarget | null) =>
    ids.findIndex((id) => document.getElementById(rowId(id))?.contains(target as Node));
  const onFocus = useEffectEvent(({ target }: FocusEvent) => {
    focused.current = ids[indexOf(target)];
  });

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    const isTyping = target.closest("textarea, select, dialog, input:not([type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const index = indexOf(target);
    const action = Object.hasOwn(actions, key) ? actions[key] : undefined;
    if (key === "j" || key === "k") focusRow(ids[Math.max(0, index + (key === "j" ? 1 : -1))]);
    // A key that is held down must not decide the whole queue.
    else if (action && index >= 0 && !event.repeat) action(ids[index] as string);
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener("keydown", (event) => onKey(event), listening);
    document.addEventListener("focusin", (event) => onFocus(event), listening);
    return () => listening.abort();
  }, []);
}

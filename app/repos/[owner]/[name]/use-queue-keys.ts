import { useEffect, useEffectEvent } from "react";

export const rowId = (id: string) => `row-${id}`;

export function focusRow(id: string | undefined): void {
  if (id) document.getElementById(rowId(id))?.focus();
}

/** J and K move from anywhere on the page. The other keys act only while a row has the focus. */
export function useQueueKeys(ids: string[], actions: Record<string, (id: string) => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    const isTyping = target.closest("textarea, dialog, input:not([type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const index = ids.findIndex((id) => document.getElementById(rowId(id))?.contains(target));
    const action = Object.hasOwn(actions, key) ? actions[key] : undefined;
    if (key === "j" || key === "k") focusRow(ids[Math.max(0, index + (key === "j" ? 1 : -1))]);
    // A key that is held down must not decide the whole queue.
    else if (action && index >= 0 && !event.repeat) action(ids[index] as string);
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}

import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import { readDraft, writeDraft } from "./draft-store.ts";

type TextField = HTMLInputElement | HTMLTextAreaElement;
/** By label: what was typed, and the saved text that it replaces. */
type Typed = Record<string, { text: string; from: string }>;

/** Dispatched on a form once its input is stored. */
export const SAVED_EVENT = "ibid-saved";

/** `autoComplete="off"` marks what must be typed afresh, such as a confirmation. */
const KEPT_FIELDS = ":is(textarea, input:not([type]), [type=text], [type=url], [type=number]):not([autocomplete=off])";

export const labelOfField = (field: TextField) => field.labels?.[0]?.textContent ?? field.ariaLabel ?? field.name;

export const draftKey = (name: string) => `${location.pathname} ${name}`;

/** The prototype's setter and an event, so that React's state follows where it controls the field. */
function fill(field: TextField, text: string): void {
  Reflect.set(Object.getPrototypeOf(field), "value", text, field);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Keeps a form's typed text until it is saved or cancelled, and puts it back when the form is next shown. */
export function useTypedText(ref: RefObject<HTMLFormElement | null>, name: string | false | undefined) {
  const [restored, setRestored] = useState<{ changedSince: [label: string, text: string][]; discard(): void }>();

  useLayoutEffect(() => {
    const form = ref.current;
    if (!form || name === false) return;
    const fields = () => [...form.querySelectorAll<TextField>(KEPT_FIELDS)];
    const savedTexts = () => new Map(fields().map((field) => [labelOfField(field), field.defaultValue]));
    // Without a name, a form is known by its row and by the text that it opened with.
    const keyNow = () => draftKey(name ?? JSON.stringify([form.parentElement?.closest("[id]")?.id, ...saved]));
    let saved = savedTexts();
    let key = keyNow();
    let isDirty = false;
    let isClosing = false;

    function keep(): void {
      if (!isDirty) {
        saved = savedTexts();
        key = keyNow();
      }
      const typed = fields()
        .map(
          (field) => [labelOfField(field), { text: field.value, from: saved.get(labelOfField(field)) ?? "" }] as const,
        )
        .filter(([, { text, from }]) => text !== from);
      isDirty = true;
      writeDraft(key, typed.length > 0 ? Object.fromEntries(typed) : undefined);
    }
    function forget(): void {
      isDirty = false;
      writeDraft(key, undefined);
      setRestored(undefined);
    }
    // A form that one of its own buttons or Escape removes was cancelled, and not left.
    function noteClosing(event: Event): void {
      const isButton = event.type === "click" && (event.target as Element).closest("button");
      isClosing = Boolean(isButton) || (event as KeyboardEvent).key === "Escape";
      setTimeout(() => {
        isClosing = false;
      });
    }
    function restore(): void {
      const typed = readDraft<Typed>(key) ?? {};
      const kept = fields().flatMap((field) => {
        const label = labelOfField(field);
        const draft = typed[label];
        const current = saved.get(label) ?? "";
        return draft && draft.text !== current ? [{ field, label, current, ...draft }] : [];
      });
      if (kept.length === 0) return;
      for (const { field, text } of kept) fill(field, text);
      setRestored({
        changedSince: kept
          .filter(({ from, current }) => from !== current)
          .map(({ label, current }) => [label, current]),
        discard() {
          for (const field of fields()) fill(field, saved.get(labelOfField(field)) ?? "");
          kept[0]?.field.focus();
          forget();
        },
      });
    }

    const listening = new AbortController();
    const listeners = { input: keep, reset: forget, [SAVED_EVENT]: forget, click: noteClosing, keydown: noteClosing };
    for (const [type, listener] of Object.entries(listeners)) form.addEventListener(type, listener, listening);
    // React ignores events while it commits.
    queueMicrotask(restore);
    return () => {
      listening.abort();
      if (isClosing) writeDraft(key, undefined);
    };
  }, [ref, name]);

  return restored;
}

/** For a form that is closed at first, and would hide its draft. */
export function useReopenDraft(name: string, open: () => void): void {
  const reopen = useEffectEvent(open);
  useEffect(() => {
    if (readDraft(draftKey(name))) reopen();
  }, [name]);
}

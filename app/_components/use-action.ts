import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import type { Attempt, Problem } from "../_lib/attempt.ts";
import { recordAction } from "./last-action.ts";
import { labelOfField, SAVED_EVENT } from "./use-typed-text.ts";

const NO_ANSWER: Problem = { code: "internal_error", message: "Ibid did not answer. Try again." };

let submitted: HTMLFormElement | undefined;

/** Tells the action that `submit` starts which form it comes from. */
export function submitFrom(form: HTMLFormElement, submit: () => void): void {
  submitted = form;
  try {
    submit();
  } finally {
    submitted = undefined;
  }
}

/** Forms label one field differently, such as `fact` as "Preference" or "Wording". */
function inWordsOf(form: HTMLFormElement | undefined, { message, labels = {} }: Problem): string {
  return Object.entries(labels).reduce((text, [name, usual]) => {
    const field = form?.elements.namedItem(name);
    const isText = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    return isText ? text.replaceAll(`"${usual}"`, () => `"${labelOfField(field)}"`) : text;
  }, message);
}

/** Runs a server action. Unlike a form's own action, it leaves the fields as they are when the answer is a refusal. */
export function useAction() {
  const [error, setError] = useState<string>();
  const [pending, startTransition] = useTransition();
  const { refresh } = useRouter();
  /** Success refreshes the page by default. With `onConflict`, a `conflict` is the caller's to explain, and sets no `error`. */
  function run<Value>(
    action: () => Promise<Attempt<Value>>,
    onSuccess: (value: Value) => void = refresh,
    onConflict?: () => void,
    onError: (message: string, problem: Problem) => void = setError,
  ): void {
    const form = submitted;
    // So that the same error is announced again.
    setError(undefined);
    startTransition(async () => {
      const outcome = await action().catch((): Attempt<Value> => ({ problem: NO_ANSWER }));
      const { problem } = outcome;
      recordAction(!problem && !outcome.onlyRead);
      if (!problem) {
        form?.dispatchEvent(new Event(SAVED_EVENT));
        onSuccess(outcome.value);
      } else if (onConflict && problem.code === "conflict") onConflict();
      else onError(inWordsOf(form, problem), problem);
    });
  }
  return { run, pending, error, refresh };
}

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import type { Attempt, Problem } from "../_lib/attempt.ts";

const NO_ANSWER: Problem = { code: "internal_error", message: "Ibid did not answer. Try again." };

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
  ): void {
    startTransition(async () => {
      const outcome = await action().catch((): Attempt<Value> => ({ problem: NO_ANSWER }));
      const isExplained = onConflict && outcome.problem?.code === "conflict";
      setError(isExplained ? undefined : outcome.problem?.message);
      if (isExplained) onConflict();
      else if (!outcome.problem) onSuccess(outcome.value);
    });
  }
  return { run, pending, error, refresh };
}

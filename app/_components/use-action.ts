import { useState, useTransition } from "react";
import type { Attempt } from "../_lib/attempt.ts";

/** Runs a server action. Unlike a form's own action, it leaves the fields as they are when the answer is a refusal. */
export function useAction() {
  const [error, setError] = useState<string>();
  const [pending, startTransition] = useTransition();
  function run<Value>(action: () => Promise<Attempt<Value>>, onSuccess?: (value: Value) => void): void {
    startTransition(async () => {
      const outcome = await action().catch(() => ({ problem: { message: "Ibid did not answer. Try again." } }));
      setError(outcome.problem?.message);
      if (!outcome.problem) onSuccess?.((outcome as { value: Value }).value);
    });
  }
  return { run, pending, error };
}

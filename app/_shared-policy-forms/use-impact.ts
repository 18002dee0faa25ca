import { useEffect, useEffectEvent, useState } from "react";
import type { Impact } from "@/lib/operations/admin/impact.ts";
import type { Attempt } from "../_lib/attempt.ts";

/** The debounce delay, so that typing a number or ticking a few boxes makes one request. */
const DEBOUNCE_MS = 300;

interface Answer {
  question: string;
  impact?: Impact;
  error?: string;
}

/** Previews what saving `patch` would affect. It never returns the result for an earlier patch. */
export function useImpact(patch: object | null, preview: (patch: object) => Promise<Attempt<Impact>>) {
  const question = patch && JSON.stringify(patch);
  const [answer, setAnswer] = useState<Answer>();
  const current = answer?.question === question ? answer : undefined;
  const ask = useEffectEvent(preview);

  useEffect(() => {
    if (current) return;
    setAnswer(undefined);
    if (!question) return;
    let wanted = true;
    const timer = setTimeout(async () => {
      const outcome = await ask(JSON.parse(question)).catch(() => null);
      const error = outcome ? outcome.problem?.message : "Ibid did not answer. Try again.";
      if (wanted) setAnswer({ question, impact: outcome?.value, error });
    }, DEBOUNCE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question, current]);

  return { impact: current?.impact, error: current?.error, askAgain: () => setAnswer(undefined) };
}

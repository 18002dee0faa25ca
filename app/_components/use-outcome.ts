import { useState } from "react";
import { recentAction, recordAction } from "./last-action.ts";

const CARRIED_MS = 10_000;

/** The message after a change. It is still shown if the change emptied this page, or if the page then fails to load. */
export function useOutcome(name: string) {
  const [text, setText] = useState(() => {
    const outcome = recentAction(CARRIED_MS)?.outcome;
    return outcome?.name === name ? outcome.text : undefined;
  });
  function tell(told: string): void {
    recordAction(true, { name, text: told });
    setText(told);
  }
  return [text, tell] as const;
}

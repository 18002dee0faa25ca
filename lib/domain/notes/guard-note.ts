import { findRefusal } from "../guard/guard.ts";

/** A note can be long, so the refusal names the line. */
export function guardNote(text: string): void {
  const refusal = findRefusal("note", text);
  if (!refusal) return;
  refusal.error.message += ` See line ${refusal.line}.`;
  throw refusal.error;
}

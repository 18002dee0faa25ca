import { isIbidError } from "../../base/errors.ts";
import { guardText } from "../guard/guard.ts";

function refusalOf(text: string): Error | undefined {
  try {
    guardText("note", text);
    return undefined;
  } catch (error) {
    if (isIbidError(error)) return error;
    throw error;
  }
}

/** A note can be long, so the refusal names the line by which the fault has shown. */
export function guardNote(text: string): void {
  if (!refusalOf(text)) return;
  const lines = text.split("\n");
  const upTo = (count: number) => refusalOf(lines.slice(0, count).join("\n"));
  let [passing, failing] = [0, lines.length];
  while (failing - passing > 1) {
    const middle = (passing + failing) >> 1;
    [passing, failing] = upTo(middle) ? [passing, middle] : [middle, failing];
  }
  const refusal = upTo(failing) as Error;
  refusal.message += ` See line ${failing}.`;
  throw refusal;
}

import { tooLarge } from "../domain/limits.ts";
import { MAX_ENTRIES, tooManyRecords } from "./record.ts";

// Parsing 200,000 records takes seconds and much memory, so a file with far more is refused by a rough count first.

/** A match counts if it has the first group. A table's quoted cells are matched only to pass over them. */
const marks = {
  json: /("(?:fact|memory|learning)"\s*:)/g,
  rules: /(\n)/g,
  table: /"[^"]*"|(\n)(?=[,;\t "]{0,200}[^,;\t "\n])/g,
};

/** The count is rough, so a file that is near the limit is left to the reader, which is exact. */
const FAR_TOO_MANY = 2 * MAX_ENTRIES;

export function refuseFarTooMany(text: string, kind: keyof typeof marks): void {
  let records = 0;
  for (const match of text.matchAll(marks[kind])) {
    if (match[1] && ++records > FAR_TOO_MANY)
      throw kind === "rules" ? tooLarge("The file", "400,000 lines", "Split it.") : tooManyRecords();
  }
}

import type { Work } from "../base/work.ts";
import { MAX_ENTRIES, tooManyRecords } from "./record.ts";

// Reading 200,000 records takes seconds, so a file of far more is told beforehand by a mark that each record has.

/** A match counts if it has the first group. A table's quoted cells are matched only to pass over them. */
const marks = {
  json: /("(?:fact|memory|learning)"\s*:)/g,
  rules: /^([-*+] )/gm,
  table: /"[^"]*"|(\n)(?=[,;\t "]{0,200}[^,;\t "\n])/g,
};

/** The count is rough, so a file that is near the limit is left to the reader, which is exact. */
const FAR_TOO_MANY = 2 * MAX_ENTRIES;
const MATCHES_PER_STEP = 10_000;

export function* refuseFarTooMany(text: string, kind: keyof typeof marks): Work<void> {
  let matches = 0;
  let records = 0;
  for (const match of text.matchAll(marks[kind])) {
    if (match[1] && ++records > FAR_TOO_MANY) throw tooManyRecords();
    if (++matches % MATCHES_PER_STEP === 0) yield;
  }
}

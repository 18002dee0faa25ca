import type { Work } from "../../base/work.ts";
import type { ImportRecord } from "../../formats/record.ts";

/**
 * Sorts an export so that older memories are stored first, which keeps their relative age, and a replaced memory before
 * its replacement, which needs its new id. Other formats keep their order.
 */
export function* inStoringOrder(records: ImportRecord[]): Work<ImportRecord[]> {
  if (!records.some(({ carried }) => carried)) return records;
  const dated = records.map((record) => ({ record, time: Date.parse(record.carried?.createdAt ?? "") || 0 }));
  yield;
  dated.sort((a, b) => a.time - b.time);
  yield;
  const byExternalId = new Map(records.map((record) => [record.externalId, record]));
  const ordered = new Set<ImportRecord>();
  const reached = new Set<ImportRecord>();
  for (const { record } of dated) {
    const path = [record];
    for (let current = path.at(-1); current; current = path.at(-1)) {
      reached.add(current);
      const replaced = current.carried?.replacesIds.map((id) => byExternalId.get(id));
      const next = replaced?.find((other) => other && !reached.has(other));
      if (next) path.push(next);
      else ordered.add(path.pop() as ImportRecord);
      yield;
    }
  }
  return [...ordered];
}

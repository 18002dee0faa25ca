import { keysOf, type Statement } from "../similarity/compare.ts";
import { hash } from "./hash.ts";

export interface Filed {
  id: string;
  topic: number;
  claim: number;
}

export function hashedKeysOf(statement: Statement): { topic: number; claim: number } {
  const { topic, claim } = keysOf(statement);
  return { topic: hash(topic), claim: hash(claim) };
}

/** Groups the statements that may be rewordings or contradictions of each other, sorted by id. */
export class TopicIndex<Entry extends Filed> {
  readonly #byTopic = new Map<number, Entry | Entry[]>();

  get(topic: number): Entry[] {
    const filed = this.#byTopic.get(topic) ?? [];
    return Array.isArray(filed) ? filed : [filed];
  }

  add(entry: Entry): void {
    const entries = this.get(entry.topic);
    entries.splice(placeOf(entry.id, entries), 0, entry);
    this.#byTopic.set(entry.topic, entries.length === 1 ? entry : entries);
  }

  delete(entry: Entry): void {
    const entries = this.get(entry.topic);
    entries.splice(placeOf(entry.id, entries), 1);
    if (entries.length === 0) this.#byTopic.delete(entry.topic);
  }
}

function placeOf(id: string, entries: readonly Filed[]): number {
  let low = 0;
  let high = entries.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((entries[middle] as Filed).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

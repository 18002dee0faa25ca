import { termsOf } from "../citations/terms.ts";
import { globMatcher } from "../domain/globs.ts";
import { compareStatements, type Relation, type Statement } from "./compare.ts";

export interface Indexed extends Statement {
  id: string;
  subject: string;
  reason: string;
  /** Cited files and folders. */
  paths: readonly string[];
  /** On any scale: it may be tiny or negative. */
  usefulness: number;
}

export interface Task {
  query?: string;
  paths?: readonly string[];
}

export interface Ranking<Item> {
  targeted: boolean;
  ranked: Iterator<{ item: Item; score: number }>;
  count(test: (item: Item) => boolean): number;
}

export class MemoryIndex<Item extends Indexed> {
  readonly #entries = new Map<string, { item: Item; terms: Set<string> }>();

  get size(): number {
    return this.#entries.size;
  }

  get(id: string): Item | undefined {
    return this.#entries.get(id)?.item;
  }

  *values(): IterableIterator<Item> {
    for (const { item } of this.#entries.values()) yield item;
  }

  put(item: Item): void {
    this.#entries.set(item.id, { item, terms: termsOf([item.text, item.subject, item.reason].join(" ")) });
  }

  remove(id: string): void {
    this.#entries.delete(id);
  }

  rank({ query = "", paths = [] }: Task, admit: (item: Item) => boolean): Ranking<Item> {
    const targeted = query.trim() !== "" || paths.length > 0;
    const [words, matches] = [[...termsOf([query, ...paths].join(" "))], globMatcher([...paths])];
    const isNear = (item: Item) =>
      item.paths.some((cited) => paths.some((path) => `${path}/`.startsWith(`${cited}/`))) ||
      (item.globs.length > 0 && matches([...item.globs]));
    const scored = [...this.#entries.values()]
      .map(({ item, terms }) => ({
        item,
        score: targeted ? words.filter((word) => terms.has(word)).length + 9 * Number(isNear(item)) : item.usefulness,
      }))
      .filter(({ item, score }) => (!targeted || score > 0) && admit(item))
      .sort((a, b) => b.score - a.score || (a.item.id < b.item.id ? -1 : 1));
    return { targeted, ranked: scored.values(), count: (test) => scored.filter(({ item }) => test(item)).length };
  }

  similarTo(statement: Statement, admit: (item: Item) => boolean, limit: number): { item: Item; relation: Relation }[] {
    return [...this.values()]
      .map((item) => ({ item, relation: compareStatements(statement, item) }))
      .filter(({ item, relation }) => relation !== "different" && admit(item))
      .slice(0, limit);
  }

  contradictorsOf(item: Item): Item[] {
    return [...this.values()].filter((other) => compareStatements(item, other) === "contradiction").slice(0, 40);
  }
}

import { isDeepStrictEqual } from "node:util";
import { type Intent, intentsOf } from "../domain/intent.ts";
import type { Moment } from "../domain/moment.ts";
import { compareStatements, overlap, type Relation, type Statement } from "../similarity/compare.ts";
import { bestFirst } from "./best-first.ts";
import { blend, byLevel, type Matches } from "./blend.ts";
import { breadthOf } from "./breadth.ts";
import { Nearness, PathIndex, pathsNamedIn } from "./path-index.ts";
import { emptyScores } from "./scores.ts";
import { type Headed, haveSeparateSubjects } from "./subjects.ts";
import { repositoryPathsOf } from "./task-paths.ts";
import { TextIndex } from "./text-index.ts";
import { type Filed, hashedKeysOf, TopicIndex } from "./topic-index.ts";
import { statementTermsOf, taskTermsOf } from "./weights.ts";

export interface Indexed extends Statement {
  id: string;
  subject: string;
  reason: string;
  /** Cited files and folders. */
  paths: readonly string[];
  /** On any scale: it may be tiny or negative. */
  usefulness: number;
  /** A factor on its score for a task; 1 by default. */
  weight?: number;
  /** It was read from a build file. */
  isCommand?: boolean;
  /** The time until which `countLasting` counts it. */
  countsUntil?: number;
}

export interface Task {
  query?: string;
  /** Further words, which say nothing of the intent. */
  terms?: readonly string[];
  paths?: readonly string[];
  /** Keeps only the facts that are worth giving unasked at this moment. */
  moment?: Moment;
}

export interface Ranking<Item> {
  /** The scores say how well each fits a task, and not only how useful it is. */
  targeted: boolean;
  /** Best first, in the order of when it was ranked. Items come as they are now, and removed ones not at all. */
  ranked: Iterator<{ item: Item; score: number }>;
  /** Counts all admitted matches that pass the test, whether `ranked` has yielded them or not. */
  count(test: (item: Item) => boolean): number;
  /** Counts all matches, admitted or not, whose `countsUntil` is later. It is far quicker, as it reads no item. */
  countLasting(time: number): number;
}

type Content = Omit<Indexed, "id" | "usefulness">;

/** Outlives a removal, for the rankings that are still being read, but then holds only the id. */
interface Entry<Item> extends Filed {
  slot: number;
  item: Item | undefined;
  /** What was indexed, to take it out again even if the item has been changed in place. */
  content: Content | undefined;
}

const MAX_CONTRADICTORS = 40;
/** How many statements on one topic are read in full, however many there are. */
const MAX_COMPARED = 200;
/** How many of the best matches by words are read in full, beyond the number asked for. */
const SPARE_CANDIDATES = 10;
const closeness: Record<Relation, number> = { rewording: 3, contradiction: 2, related: 1, different: 0 };

/** One repository's facts, searchable by task, by path and by statement. No answer depends on the order of the puts. */
export class MemoryIndex<Item extends Indexed> {
  readonly #byId = new Map<string, Entry<Item>>();
  #bySlot: Entry<Item>[] = [];
  /** A ranking may still be reading `#bySlot`, so it is copied before a slot goes to another fact. */
  #isShared = false;
  readonly #usefulness: number[] = [];
  readonly #weights: number[] = [];
  readonly #breadths: number[] = [];
  readonly #countsUntil: number[] = [];
  readonly #freeSlots: number[] = [];
  readonly #text = new TextIndex();
  readonly #paths = new PathIndex((slot) => this.#bySlot[slot]?.content?.paths ?? []);
  readonly #topics = new TopicIndex<Entry<Item>>();

  get size(): number {
    return this.#byId.size;
  }

  get(id: string): Item | undefined {
    return this.#byId.get(id)?.item;
  }

  *values(): IterableIterator<Item> {
    for (const { item } of this.#byId.values()) yield item as Item;
  }

  put(item: Item): void {
    const entry = this.#byId.get(item.id) ?? this.#newEntry(item.id);
    entry.item = item;
    this.#usefulness[entry.slot] = Number.isFinite(item.usefulness) ? item.usefulness : 0;
    this.#weights[entry.slot] = item.weight ?? 1;
    this.#countsUntil[entry.slot] = item.countsUntil ?? 0;
    this.#breadths[entry.slot] = breadthOf(item);
    const { text, subject, reason, paths, globs } = item;
    const content = { text, subject, reason, paths, globs };
    if (!isDeepStrictEqual(entry.content, content)) {
      this.#unindex(entry);
      Object.assign(entry, hashedKeysOf(content));
      this.#text.add(entry.slot, content);
      this.#paths.add(entry.slot, content);
      this.#topics.add(entry);
    }
    entry.content = content;
  }

  remove(id: string): void {
    const entry = this.#byId.get(id);
    if (!entry) return;
    this.#unindex(entry);
    entry.item = entry.content = undefined;
    this.#breadths[entry.slot] = 0;
    this.#byId.delete(id);
    this.#freeSlots.push(entry.slot);
  }

  rank({ query: task = "", terms = [], paths = [], moment }: Task, admit: (item: Item) => boolean): Ranking<Item> {
    // Recent edits would bring the same facts for every prompt, whatever it asks.
    const query = moment ? task : [task, ...terms].join(" ");
    const targeted = moment !== undefined || query.trim() !== "" || paths.length > 0;
    const { slots, scores } = targeted ? this.#match(query, paths, intentsOf(task), moment) : this.#everything();
    const entries = this.#bySlot;
    this.#isShared = true;
    return {
      targeted,
      ranked: admittedInOrder(entries, { slots, scores }, admit),
      countLasting: (time) => countAbove(this.#countsUntil, slots, time),
      count(test) {
        let count = 0;
        for (let index = 0; index < slots.length; index++) {
          const item = entries[slots[index] as number]?.item;
          if (item && admit(item) && test(item)) count++;
        }
        return count;
      },
    };
  }

  /** Closest first. */
  similarTo(
    statement: Statement & Headed,
    admit: (item: Item) => boolean,
    limit: number,
  ): { item: Item; relation: Relation }[] {
    const { topic, claim } = hashedKeysOf(statement);
    const wanted = limit + SPARE_CANDIDATES;
    const candidates = new Set<Item>();
    for (const agrees of [true, false]) {
      const most = candidates.size + wanted;
      for (const entry of this.#topics.get(topic)) {
        if ((entry.claim === claim) === agrees && admit(entry.item as Item)) candidates.add(entry.item as Item);
        if (candidates.size >= most) break;
      }
    }
    let read = 0;
    for (const { item } of admittedInOrder(this.#bySlot, this.#matchWords(statement.text), admit)) {
      candidates.add(item);
      if (++read >= wanted) break;
    }
    return [...candidates]
      .map((item) => ({ item, relation: relationOf(statement, item), shared: overlap(statement, item) }))
      .filter(({ relation }) => relation !== "different")
      .sort(
        (a, b) =>
          closeness[b.relation] - closeness[a.relation] || b.shared - a.shared || (a.item.id < b.item.id ? -1 : 1),
      )
      .slice(0, limit)
      .map(({ item, relation }) => ({ item, relation }));
  }

  /** The hash of its topic, which its rewordings share. */
  topicOf(item: Item): number {
    const own = this.#byId.get(item.id);
    return (own?.item === item ? own : hashedKeysOf(item)).topic;
  }

  contradictorsOf(item: Item): Item[] {
    const own = this.#byId.get(item.id);
    const { topic, claim } = own?.item === item ? own : hashedKeysOf(item);
    const found: Item[] = [];
    let compared = 0;
    for (const entry of this.#topics.get(topic)) {
      if (entry.claim === claim || entry === own) continue;
      if (relationOf(item, entry.item as Item) === "contradiction") found.push(entry.item as Item);
      if (found.length === MAX_CONTRADICTORS || ++compared === MAX_COMPARED) break;
    }
    return found;
  }

  #newEntry(id: string): Entry<Item> {
    const slot = this.#freeSlots.pop() ?? this.#bySlot.length;
    const entry = { id, slot, topic: 0, claim: 0, item: undefined, content: undefined };
    this.#byId.set(id, entry);
    if (this.#isShared && slot < this.#bySlot.length) {
      this.#bySlot = this.#bySlot.slice();
      this.#isShared = false;
    }
    this.#bySlot[slot] = entry;
    return entry;
  }

  #unindex(entry: Entry<Item>): void {
    if (!entry.content) return;
    this.#text.delete(entry.slot, entry.content);
    this.#paths.delete(entry.slot, entry.content);
    this.#topics.delete(entry);
  }

  #match(query: string, written: readonly string[], intents: Intent[], moment?: Moment): Matches {
    if (moment === "start") return byLevel(this.#breadths, this.#usefulness);
    const paths = written.flatMap((path) => repositoryPathsOf(path, (known) => this.#paths.knows(known)));
    const slotScores = emptyScores(this.#bySlot.length);
    if (moment === "file") {
      this.#paths.scoreApplying(paths, slotScores.nearness);
      return byLevel(slotScores.nearness.subarray(0, this.#bySlot.length), this.#usefulness);
    }
    const task = taskTermsOf(query, paths, intents);
    this.#text.score(task, slotScores);
    this.#paths.score(moment ? [] : paths, pathsNamedIn(query), slotScores.nearness);
    if (moment) {
      const isRelevant = this.#text.relevantTo(query, this.#bySlot.length);
      const { evidence, nearness } = slotScores;
      for (let slot = 0; slot < this.#bySlot.length; slot++)
        if (!isRelevant(slot) && (nearness[slot] as number) < Nearness.within) evidence[slot] = nearness[slot] = 0;
    }
    const isNamed = moment !== undefined || task.keywords.some((term) => this.#text.isDistinctive(term));
    const { slots, scores } = blend(slotScores, this.#usefulness, isNamed ? 0 : task.wordsNeeded);
    for (let index = 0; index < slots.length; index++)
      (scores[index] as number) *= this.#weights[slots[index] as number] as number;
    return { slots, scores };
  }

  #matchWords(text: string): Matches {
    const slotScores = emptyScores(this.#bySlot.length);
    this.#text.score(statementTermsOf(text), slotScores);
    return blend(slotScores, this.#usefulness, 0);
  }

  #everything(): Matches {
    const matches = { slots: new Int32Array(this.size), scores: new Float64Array(this.size) };
    for (let slot = 0, index = 0; slot < this.#bySlot.length; slot++) {
      if (!this.#bySlot[slot]?.item) continue;
      matches.slots[index] = slot;
      matches.scores[index++] = this.#usefulness[slot] as number;
    }
    return matches;
  }
}

function relationOf(a: Statement & Headed, b: Statement & Headed): Relation {
  const relation = compareStatements(a, b);
  return relation === "contradiction" && haveSeparateSubjects(a, b) ? "related" : relation;
}

function countAbove(values: readonly number[], slots: Int32Array, least: number): number {
  let count = 0;
  for (let index = 0; index < slots.length; index++) if ((values[slots[index] as number] as number) > least) count++;
  return count;
}

function* admittedInOrder<Item>(
  entries: readonly Entry<Item>[],
  { slots, scores }: Matches,
  admit: (item: Item) => boolean,
): Generator<{ item: Item; score: number }> {
  const entryAt = (position: number) => entries[slots[position] as number] as Entry<Item>;
  for (const position of bestFirst(scores, (at) => entryAt(at).id)) {
    const { item } = entryAt(position);
    if (item && admit(item)) yield { item, score: scores[position] as number };
  }
}

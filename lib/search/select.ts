import { take } from "../base/take.ts";
import { memoized } from "../base/work.ts";
import type { Verdict } from "../domain/citation.ts";
import { compareStatements, overlap, type Statement, statedValues } from "../similarity/compare.ts";
import { type Cited, covers } from "../similarity/same-lines.ts";

export interface Contender extends Statement {
  id: string;
  /** In milliseconds. */
  createdAt: number;
}

/** What the code says of a memory, at the commit being worked on. */
export interface Judgement extends Omit<Cited, "item"> {
  verdict: Verdict;
  withheld: boolean;
  /** It is what a fact said before a correction. */
  isEarlierWording?: boolean;
}

export interface Relations<Item extends Contender> {
  /** What the agent has already. Neither these nor their rewordings take a place. */
  given?: Item[];
  /** Those that name it as replaced. */
  replacementsOf(item: Item): Item[];
  contradictorsOf(item: Item): Item[];
  judge(item: Item): Promise<Judgement>;
}

export interface Field<Item extends Contender> extends Relations<Item> {
  /** Best first. It is read only as far as needed. */
  ranked: Iterator<{ item: Item; score: number }>;
  /** The scores say how well each fits a task, and not only how useful it is. */
  targeted: boolean;
  /** Equal for any two that may be rewordings by their words alone, which saves reading the rest. */
  topicOf(item: Item): unknown;
}

export interface Choice<Item> {
  item: Item;
  /** Another memory says otherwise, and the code does not settle it. */
  contested: boolean;
}

export interface Selection<Item> {
  chosen: Choice<Item>[];
  /** Those that were taken from the ranking. Of them, `passedOver` could have been recalled too. */
  read: Set<Item>;
  passedOver: number;
}

/** A fact whose code has changed must fit a task this much better to pass a verified one. */
const DOUBTFUL_WEIGHT = 0.7;
/** How far past the limit to look for facts that are not in doubt. */
const LOOKAHEAD = 200;
/** More variants of one sentence than this are a list ("shard 7 is on host 7"), not a disagreement. */
export const MAX_CONTRADICTORS = 3;

type Placed<Item> = Choice<Item> & Judgement & { score: number; doubtful: boolean; topic: unknown };

/** Verifies in rank order until there are enough, with one memory for each statement. */
export async function selectMemories<Item extends Contender>(
  field: Field<Item>,
  limit: number,
): Promise<Selection<Item>> {
  const judge = memoized(field.judge);
  const read: Set<Item> = new Set();
  const placed: Placed<Item>[] = [];
  const weightOf = ({ score, doubtful }: Placed<Item>) => (doubtful ? score * DOUBTFUL_WEIGHT : score);
  const order = field.targeted
    ? (a: Placed<Item>, b: Placed<Item>) => weightOf(b) - weightOf(a)
    : (a: Placed<Item>, b: Placed<Item>) => Number(a.doubtful) - Number(b.doubtful);

  for (let wanted = limit; wanted > 0 && placed.length < limit + LOOKAHEAD; ) {
    const batch = take(field.ranked, wanted);
    const standing = await Promise.all(batch.map(({ item }) => whatStandsFor(field, judge, item)));
    for (const [index, { item, score }] of batch.entries()) {
      read.add(item);
      const choice = standing[index];
      if (!choice || (await isGiven(field, judge, choice.item))) continue;
      const judgement = await judge(choice.item);
      const { verdict } = judgement;
      place(placed, {
        ...choice,
        ...judgement,
        score,
        topic: field.topicOf(choice.item),
        doubtful: verdict === "edited" || verdict === "unknown",
      });
    }
    if (batch.length < wanted) break;
    const floor = batch.at(-1)?.score ?? 0;
    const isSafe = (entry: Placed<Item>) => !entry.doubtful || (field.targeted && weightOf(entry) >= floor);
    wanted = limit - placed.filter(isSafe).length;
  }
  const chosen = placed.sort(order).slice(0, limit);
  return { chosen, read, passedOver: placed.length - chosen.length };
}

async function isGiven<Item extends Contender>({ given = [] }: Relations<Item>, judge: Judge<Item>, item: Item) {
  for (const other of given) {
    if (item === other || compareStatements(item, other) === "rewording") return true;
    // Judging takes time, and most have no word in common.
    if (overlap(item, other) === 0) continue;
    if (covers({ ...(await judge(other)), item: other }, { ...(await judge(item)), item })) return true;
  }
  return false;
}

/** Whether the agent has this memory already, or the one that would be recalled in its place. */
export async function addsNothing<Item extends Contender>(field: Relations<Item>, item: Item): Promise<boolean> {
  if (!field.given?.length) return false;
  return isGiven(field, field.judge, (await whatStandsFor(field, field.judge, item))?.item ?? item);
}

/** A rewording takes no second place, but it takes the place of one with weaker evidence, or of one that says less. */
function place<Item extends Contender>(placed: Placed<Item>[], entry: Placed<Item>): void {
  const evidenceOf = ({ verdict, doubtful }: Placed<Item>) => (verdict === "verified" ? 2 : doubtful ? 0 : 1);
  const stands = (one: Placed<Item>, other: Placed<Item>) =>
    evidenceOf(one) >= evidenceOf(other) &&
    (one.item === other.item ||
      (one.topic === other.topic && compareStatements(one.item, other.item) === "rewording") ||
      covers(one, other));
  if (placed.some((holder) => stands(holder, entry))) return;
  const [first, ...rest] = placed.filter((holder) => stands(entry, holder));
  if (!first) placed.push(entry);
  else placed[placed.indexOf(first)] = { ...entry, score: first.score };
  for (const holder of rest) placed.splice(placed.indexOf(holder), 1);
}

type Judge<Item> = (item: Item) => Promise<Judgement>;

/** The memory to recall in this one's place: itself, its replacement, or the winner of its contradiction. */
async function whatStandsFor<Item extends Contender>(
  field: Relations<Item>,
  judge: Judge<Item>,
  ranked: Item,
): Promise<Choice<Item> | null> {
  const item = await successorOf(field, judge, ranked, new Set());
  if (!item) return null;
  const rivals: Item[] = [];
  const contradictors = field.contradictorsOf(item);
  for (const rival of contradictors.slice(0, 10 * MAX_CONTRADICTORS)) {
    if ((await successorOf(field, judge, rival, new Set())) === rival) rivals.push(rival);
  }
  if (rivals.length === 0 || rivals.length > MAX_CONTRADICTORS) return { item, contested: false };
  if (await areApart(judge, item, rivals)) return { item, contested: false };
  const sides = await Promise.all(
    [item, ...rivals].map(async (side) => ({ side, support: supportOf(side, await judge(side)) })),
  );
  sides.sort(
    (a, b) => b.support - a.support || b.side.createdAt - a.side.createdAt || (a.side.id < b.side.id ? -1 : 1),
  );
  const [winner, ...others] = sides as [(typeof sides)[number], ...typeof sides];
  const contested = others.some(
    ({ side, support }) => support === winner.support && compareStatements(side, winner.side) === "contradiction",
  );
  return { item: winner.side, contested };
}

/** The code holds its value, so it stands: a rival with another is either wrong or about something else. */
async function areApart<Item extends Contender>(judge: Judge<Item>, item: Item, rivals: Item[]): Promise<boolean> {
  const valuesOf = ({ text }: Item) => statedValues(text).join();
  return isBorneOut(item, await judge(item)) && rivals.every((rival) => valuesOf(rival) !== valuesOf(item));
}

/** The last in its line of replacements that can be recalled here, so that there is never a commit with neither. */
async function successorOf<Item extends Contender>(
  field: Relations<Item>,
  judge: Judge<Item>,
  item: Item,
  visited: Set<Item>,
): Promise<Item | null> {
  visited.add(item);
  const replacements = field.replacementsOf(item).toSorted((a, b) => b.createdAt - a.createdAt);
  for (const replacement of replacements) {
    const successor = !visited.has(replacement) && (await successorOf(field, judge, replacement, visited));
    if (successor) return successor;
  }
  const { withheld, verdict, isEarlierWording } = await judge(item);
  if (isEarlierWording && verdict === "edited") {
    // A stale correction has landed here, so someone has already called these words wrong for this code.
    for (const correction of replacements) if ((await judge(correction)).verdict === "stale") return null;
  }
  return withheld ? null : item;
}

function supportOf(statement: Statement, judgement: Judgement): number {
  return Number(judgement.verdict === "verified") + Number(isBorneOut(statement, judgement));
}

/** Its cited code stands, and holds the very values that it states. */
export function isBorneOut(
  { text }: Pick<Statement, "text">,
  { verdict, citations }: Omit<Judgement, "withheld">,
): boolean {
  const terms = citations.flatMap((citation) =>
    citation.type === "file"
      ? citation.anchors.flatMap(({ codeTerms, proseTerms }) => [...codeTerms, ...proseTerms])
      : [],
  );
  const values = statedValues(text);
  return verdict === "verified" && values.length > 0 && values.every((value) => terms.includes(value));
}

import { MAX_CONTRADICTORS } from "../search/select.ts";
import { compareStatements, keysOf, type Statement } from "../similarity/compare.ts";

export interface Candidate extends Statement {
  subject: string;
  verified: boolean;
  /** In milliseconds. */
  createdAt: number;
}

/** Thousands of statements on one topic are a list, and comparing every pair would take minutes. */
const MAX_COMPARED = 50;

/** Leaves out rewordings and the losers of contradictions, as recall does. */
export function onePerStatement<Item extends Candidate>(items: Item[]): Item[] {
  const bestFirst = items
    .toSorted(
      (a, b) => Number(b.verified) - Number(a.verified) || b.createdAt - a.createdAt || (a.text < b.text ? -1 : 1),
    )
    .map((item) => ({ item, ...keysOf(item) }));
  return groupsOf(bestFirst, ({ topic }) => topic).flatMap((onTopic) => {
    const distinct = new Set(
      groupsOf(onTopic, ({ claim }) => claim).flatMap((alike) => withoutRewordings(alike.map(({ item }) => item))),
    );
    return withoutLosers(onTopic.map(({ item }) => item).filter((item) => distinct.has(item)));
  });
}

function withoutRewordings<Item extends Candidate>(bestFirst: Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of bestFirst) {
    const isRewording = (other: Item) => sharesSubject(item, other) && compareStatements(item, other) === "rewording";
    if (!kept.slice(0, MAX_COMPARED).some(isRewording)) kept.push(item);
  }
  return kept;
}

function withoutLosers<Item extends Candidate>(bestFirst: Item[]): Item[] {
  const compared = bestFirst.slice(0, MAX_COMPARED);
  const rivalsOf = (item: Item) =>
    compared.filter((other) => sharesSubject(item, other) && compareStatements(item, other) === "contradiction");
  const winners = new Set<Item>();
  return bestFirst.filter((item) => {
    const rivals = rivalsOf(item);
    const isInList = rivals.length > MAX_CONTRADICTORS;
    if (isInList) return true;
    // Whatever beats a verified one is verified too, and then the code bears out both.
    if (!item.verified && rivals.some((rival) => winners.has(rival))) return false;
    winners.add(item);
    return true;
  });
}

/** "The timeout is 5 seconds" says one thing under "http" and another under "database". */
function sharesSubject(a: Candidate, b: Candidate): boolean {
  const subjects = new Set([a.subject.toLowerCase(), b.subject.toLowerCase()]);
  return subjects.size === 1 || subjects.has("general");
}

function groupsOf<Value>(values: Value[], keyOf: (value: Value) => string): Value[][] {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value)) ?? [];
    group.push(value);
    groups.set(keyOf(value), group);
  }
  return [...groups.values()];
}

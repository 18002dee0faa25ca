type Bag = Map<string, number>;

const part = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|[\p{L}\p{N}]+|[^\s\p{L}\p{N}_]/gu;

/** Punctuation is shared by unrelated code, so it weighs less than a word. */
const PUNCTUATION_WEIGHT = 0.25;

function bagOf(text: string): Bag {
  const bag: Bag = new Map();
  for (const match of text.match(part) ?? []) {
    const key = match.toLowerCase();
    bag.set(key, (bag.get(key) ?? 0) + (/[\p{L}\p{N}]/u.test(key) ? 1 : PUNCTUATION_WEIGHT));
  }
  return bag;
}

/** Scores texts against one text by the words that they share, from 0 to 1. */
export function similarityTo(text: string): (other: string) => number {
  const own = bagOf(text);
  const ownWeight = [...own.values()].reduce((sum, weight) => sum + weight, 0);
  return (other) => {
    let shared = 0;
    let total = ownWeight;
    for (const [key, weight] of bagOf(other)) {
      shared += Math.min(weight, own.get(key) ?? 0);
      total += weight;
    }
    return total === 0 ? 0 : (2 * shared) / total;
  };
}

/** The item with the highest score, the first of equals. */
export function best<Item>(items: Iterable<Item>, score: (item: Item) => number): { item: Item; score: number } | null {
  let winner: { item: Item; score: number } | null = null;
  for (const item of items) {
    const candidate = { item, score: score(item) };
    if (!winner || candidate.score > winner.score) winner = candidate;
  }
  return winner;
}

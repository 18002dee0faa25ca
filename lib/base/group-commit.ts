interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export interface GroupCommit<Item, Result> {
  /** Returns the results in the order of the items. */
  write(items: Item[], lane: string): Promise<Result[]>;
  weightOf(item: Item): number;
  /** The most weight in one batch. A heavier item is written alone. */
  maxWeight: number;
  /** Whether this error would fail any write, so that retrying the items one by one is pointless. */
  isGeneral(error: unknown): boolean;
}

/** Each lane has one write in flight, and items that arrive meanwhile form its next batch. A lone item does not wait. */
export function groupCommit<Item, Result>(options: GroupCommit<Item, Result>) {
  const lanes = new Map<string, Waiting<Item, Result>[]>();

  async function write(group: Waiting<Item, Result>[], lane: string, behind: Waiting<Item, Result>[]): Promise<void> {
    try {
      const items = group.map(({ item }) => item);
      const results = await options.write(items, lane);
      for (const [index, { resolve }] of group.entries()) resolve(results[index] as Result);
    } catch (error) {
      if (options.isGeneral(error)) for (const { reject } of [...group, ...behind.splice(0)]) reject(error);
      else if (group.length === 1) group[0]?.reject(error);
      // Retry one by one, so that one bad item does not fail the others.
      else for (const waiting of group) await write([waiting], lane, behind);
    }
  }

  async function drain(lane: string, waiting: Waiting<Item, Result>[]): Promise<void> {
    while (waiting.length > 0) {
      let weight = 0;
      const overflow = waiting.findIndex(({ item }) => {
        weight += options.weightOf(item);
        return weight > options.maxWeight;
      });
      await write(waiting.splice(0, overflow === -1 ? waiting.length : Math.max(overflow, 1)), lane, waiting);
    }
    lanes.delete(lane);
  }

  return (lane: string, item: Item) =>
    new Promise<Result>((resolve, reject) => {
      const waiting = lanes.get(lane) ?? [];
      waiting.push({ item, resolve, reject });
      if (lanes.has(lane)) return;
      lanes.set(lane, waiting);
      void drain(lane, waiting);
    });
}

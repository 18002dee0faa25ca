import { type Clock, dayOf } from "../../base/clock.ts";
import type { MemoryCount, RepositoryCount } from "../../db/usage-queries.ts";
import { type Delivered, NO_USAGE, type UsageClient, type UsageFigure } from "../../domain/usage.ts";

/** The bound on memory while the database is down. Past it, further counts are dropped. */
const MAX_ENTRIES = 200_000;

export interface UsageBatch {
  memories: MemoryCount[];
  repositories: RepositoryCount[];
}

interface Recipient {
  repositoryId: bigint | undefined;
  userId: bigint | null;
  client: UsageClient;
}

/** Adds up usage in memory, so that a recall writes nothing. `flushUsage` stores it. */
export class UsageBuffer {
  #memories = new Map<string, MemoryCount>();
  #repositories = new Map<string, RepositoryCount>();
  /** Batches that could not be stored, oldest first. */
  #unsaved: UsageBatch[] = [];
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  addDeliveries(
    { repositoryId, userId, client }: Recipient,
    { facts, preferences, moment, withheld }: Delivered,
  ): void {
    const lastAt = this.#clock.now();
    const day = dayOf(lastAt);
    const count = (ids: string[], holder: { repositoryId: string } | { userId: string }) => {
      const suffix = ` ${Object.values(holder)} ${day} ${moment} ${client}`;
      for (const id of new Set(ids)) {
        const entry = this.#memories.get(id + suffix);
        if (entry) Object.assign(entry, { deliveries: entry.deliveries + 1, lastAt });
        else if (this.#memories.size < MAX_ENTRIES)
          this.#memories.set(id + suffix, { id, ...holder, day, moment, client, deliveries: 1, lastAt });
      }
    };
    if (userId) count(preferences, { userId: `${userId}` });
    if (repositoryId) count(facts, { repositoryId: `${repositoryId}` });
    if (repositoryId && withheld > 0) this.add(repositoryId, "withheld", withheld);
  }

  add(repositoryId: bigint, figure: Exclude<UsageFigure, "deliveries">, amount = 1): void {
    const day = dayOf(this.#clock.now());
    const key = `${repositoryId} ${day}`;
    const count = this.#repositories.get(key) ?? { repositoryId: `${repositoryId}`, day, ...NO_USAGE };
    count[figure] += amount;
    this.#repositories.set(key, count);
  }

  /** Passes the counts on in batches. If `save` throws, that batch and the later ones stay for the next call. */
  async drain(batchSize: number, save: (batch: UsageBatch) => Promise<void>): Promise<void> {
    await this.#saveAll(save);
    const memories = [...this.#memories.values()];
    const repositories = [...this.#repositories.values()];
    this.#memories = new Map();
    this.#repositories = new Map();
    for (let start = 0; start < Math.max(memories.length, repositories.length); start += batchSize) {
      const end = start + batchSize;
      this.#unsaved.push({ memories: memories.slice(start, end), repositories: repositories.slice(start, end) });
    }
    await this.#saveAll(save);
  }

  async #saveAll(save: (batch: UsageBatch) => Promise<void>): Promise<void> {
    for (let batch = this.#unsaved[0]; batch; batch = this.#unsaved[0]) {
      await save(batch);
      this.#unsaved.shift();
    }
  }
}

import { crc32 } from "node:zlib";
import type { Memory } from "../../db/generated/client.ts";
import type { Context } from "../context.ts";

// A check stores watch keys for its files and facts before it reads them. A concurrent change to a fact is then either
// read by that run, or matches a key and queues another.

export type WatchedFact = Pick<Memory, "id" | "watchKeys" | "replacesIds">;

const MAX_KEYS = 20_000;

const factKey = (id: string) => `fact:${id}`;

/** Hashes are small and hold no name. A collision costs one needless run. */
function hashed(repositoryId: bigint, keys: string[]): number[] {
  return [...new Set(keys)].map((key) => crc32(`${repositoryId} ${key}`) | 0);
}

export function keysOfChangedFacts(repositoryId: bigint, facts: WatchedFact[]): number[] {
  const keysOf = ({ id, replacesIds, watchKeys }: WatchedFact) => [
    factKey(id),
    ...replacesIds.map(factKey),
    ...watchKeys,
  ];
  return hashed(repositoryId, facts.flatMap(keysOf));
}

export type WatchFacts = (ids: string[]) => Promise<void>;

/** Replaces what a pull request's check watches with these paths. Facts are added by the function that it returns. */
export async function watchPaths(
  context: Context,
  pull: { repositoryId: bigint; pullNumber: number; headCommit: string },
  pathKeys: string[],
): Promise<WatchFacts> {
  const bounded = (keys: string[]) => hashed(pull.repositoryId, keys.slice(0, MAX_KEYS));
  await context.db.pullCheck.updateMany({ where: pull, data: { watched: bounded(pathKeys) } });
  return async (ids) => {
    if (ids.length === 0) return;
    await context.db.pullCheck.updateMany({ where: pull, data: { watched: { push: bounded(ids.map(factKey)) } } });
  };
}

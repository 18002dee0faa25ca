import { createKeyedMutex } from "../base/keyed-mutex.ts";
import type { Limiter } from "../base/limiter.ts";
import { classifyFetchError, DiskFull, isRateLimit } from "./failures.ts";
import { BRANCHES_AND_TAGS, type MirrorFolder } from "./mirror-folder.ts";
import { CorruptMirror } from "./run-git.ts";

export interface Remote {
  url: string;
  token(): Promise<string>;
  /** Refs that were fetched at an earlier version may have moved since. */
  refsVersion: number;
}

export interface FetcherParts {
  /** Separate concurrency limits, so that slow first fetches never delay the quick ones after a push. */
  firstFetches: Limiter;
  updates: Limiter;
  /** Reports the mirror's size, or null once it is deleted. */
  resized(bytes: number | null): void;
  /** Evicts other mirrors. False if none could be evicted. */
  makeRoom(): Promise<boolean>;
  damaged(error: CorruptMirror): void;
  /** Invalidates caches: objects read from this copy may be missing from the next. */
  replaced(): void;
}

const MAX_TARGETS = 200;
/** Exponential backoff after a rate limit, since git does not pass on GitHub's Retry-After. */
const BACKOFF_MS = { first: 1000, longest: 60_000 };

/** Serializes all changes to one mirror's folder. */
export class Fetcher {
  /** As of the last fetch. It is kept when the copy is deleted, or a branch could appear not to exist. */
  commitByRef = new Map<string, string>();
  /** Increases whenever the copy is discarded. */
  generation = 0;
  readonly #folder: MirrorFolder;
  readonly #parts: FetcherParts;
  readonly #serialize = createKeyedMutex<null>();
  readonly #fetched = new Map<string, { refsVersion: number; startedAt: number }>();
  #isDiscarded = false;
  #failure: { target: string; error: unknown; holdsUntil: number; backoffMs: number } | undefined;

  constructor(folder: MirrorFolder, parts: FetcherParts) {
    this.#folder = folder;
    this.#parts = parts;
  }

  /** Whether this process has fetched into the current copy. */
  isWarm(): boolean {
    if (!this.#folder.exists()) this.#fetched.clear();
    return this.#fetched.size > 0;
  }

  /** Skipped if a fetch that began after `notBefore` already covered this version. */
  async fetch(remote: Remote, target: string, notBefore: number): Promise<void> {
    const askedAt = performance.now();
    const isFresh = () => {
      const last = this.#fetched.get(target);
      return last !== undefined && last.refsVersion >= remote.refsVersion && last.startedAt >= notBefore;
    };
    if (isFresh()) return;
    await this.#serialize(null, async () => {
      if (isFresh()) return;
      const last = this.#failure;
      // Callers queued behind a failed fetch share its error, or the queue would grow without limit during an outage.
      if (last && askedAt < last.holdsUntil && (last.target === target || last.backoffMs > 0)) throw last.error;
      const startedAt = performance.now();
      try {
        await this.#downloadWithRetry(remote, target);
        this.#failure = undefined;
      } catch (error) {
        const doubled = Math.min(2 * (last?.backoffMs ?? 0) || BACKOFF_MS.first, BACKOFF_MS.longest);
        const backoffMs = isRateLimit(error) ? doubled : 0;
        this.#failure = { target, error, backoffMs, holdsUntil: backoffMs ? performance.now() + backoffMs : startedAt };
        throw error;
      }
    });
  }

  /** Discards the copy, so that the next fetch starts from scratch. */
  discard(): void {
    this.#isDiscarded = true;
    this.generation++;
    this.#fetched.clear();
    this.#parts.replaced();
  }

  /** `unless` is evaluated once the lock is held. */
  delete(unless = () => false): Promise<boolean> {
    return this.#serialize(null, async () => {
      if (unless()) return false;
      await this.#delete();
      return true;
    });
  }

  async #downloadWithRetry(remote: Remote, target: string): Promise<void> {
    try {
      return await this.#download(remote, target);
    } catch (error) {
      if (error instanceof CorruptMirror) {
        this.#parts.damaged(error);
        this.discard();
      } else if (!(error instanceof DiskFull && (await this.#parts.makeRoom()))) throw error;
    }
    await this.#download(remote, target);
  }

  async #download(remote: Remote, target: string): Promise<void> {
    const isFirst = this.#isDiscarded || !this.#folder.exists();
    const targets = new Set(isFirst ? [BRANCHES_AND_TAGS, target] : [target]);
    const startedAt = performance.now();
    try {
      if (isFirst) await this.#delete();
      await (isFirst ? this.#parts.firstFetches : this.#parts.updates)(async () => {
        const token = await remote.token();
        if (isFirst) await this.#folder.create();
        for (const each of targets) await this.#folder.fetch(remote.url, token, each);
        this.#parts.resized(await this.#folder.record(isFirst));
        this.commitByRef = await this.#folder.commitByRef();
      });
    } catch (error) {
      const diagnosis = await classifyFetchError(error, this.#folder.path);
      // Delete a partial download, and keep the recorded size accurate.
      if (isFirst) await this.#delete();
      else await this.#folder.record(false).then(this.#parts.resized, () => undefined);
      throw diagnosis;
    }
    if (this.#isDiscarded) return;
    if (this.#fetched.size >= MAX_TARGETS) this.#fetched.clear();
    for (const each of targets) this.#fetched.set(each, { refsVersion: remote.refsVersion, startedAt });
  }

  async #delete(): Promise<void> {
    this.discard();
    await this.#folder.delete();
    this.#isDiscarded = false;
    this.#parts.resized(null);
  }
}

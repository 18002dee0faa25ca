import { LRUCache } from "lru-cache";
import { isIbidError } from "../base/errors.ts";
import type { Limiter } from "../base/limiter.ts";
import { withTimeout } from "../base/timeout.ts";
import { CheckedSource } from "./checked-source.ts";
import { codeUnavailable } from "./failures.ts";
import { Fetcher, type FetcherParts, type Remote } from "./fetcher.ts";
import { GitReader, type ObjectCache } from "./git-reader.ts";
import { BRANCHES_AND_TAGS, MirrorFolder } from "./mirror-folder.ts";
import type { ProcessSlots } from "./process-slots.ts";
import { CorruptMirror, GitError } from "./run-git.ts";

export interface MirrorParts extends Omit<FetcherParts, "replaced"> {
  cache: ObjectCache;
  slots: ProcessSlots;
  commands: Limiter;
  used(): void;
}

/** A first fetch can take minutes. It continues in the background after this timeout. */
const FETCH_TIMEOUT_MS = 20_000;
/** The backoff after a failed rebuild, so that the many reads of one request do not each retry it. */
const REBUILD_BACKOFF_MS = 5000;

const READ_ATTEMPTS = 3;

/** A disposable bare copy of one repository. A read that finds it corrupt or evicted fetches it again. */
export class Mirror {
  readonly reader: GitReader;
  readonly #parts: MirrorParts;
  readonly #fetcher: Fetcher;
  readonly #source: CheckedSource;
  /** Recently resolved commits. A rebuild must fetch them too, since they may be on no branch. */
  readonly #recentCommits = new LRUCache<string, true>({ max: 16, ttl: 10 * 60_000 });
  /** Unset while reads may not trigger a fetch. */
  #remote: Remote | undefined;
  #readableGeneration = -1;
  #rebuilding: Promise<void> | undefined;
  #inFlight = 0;
  #usedAt = Number.NEGATIVE_INFINITY;

  constructor(gitDir: string, parts: MirrorParts) {
    const folder = new MirrorFolder(gitDir);
    this.#parts = parts;
    this.#source = new CheckedSource(folder, parts);
    this.#fetcher = new Fetcher(folder, {
      ...parts,
      replaced: () => this.reader.forget(),
      resized: (bytes) => {
        this.#source.clearMissingCache();
        parts.resized(bytes);
      },
    });
    this.reader = new GitReader(gitDir, parts.cache, {
      read: (id) => this.#reading(() => this.#source.read(id)),
      run: (args) => this.#reading(() => this.#source.run(args)),
      close: () => this.#source.close(),
    });
    // The shared cache may hold entries from an earlier `Mirror` of this folder.
    this.reader.forget();
  }

  /** Resolves a branch, tag, commit id or `refs/pull/N/head` to a commit. It fetches before returning null. */
  async resolve(remote: Remote, ref: string): Promise<string | null> {
    this.#remote = remote;
    this.#parts.used();
    const finding = this.#inUse(() => this.#find(remote, ref));
    const commit = await withTimeout(finding, FETCH_TIMEOUT_MS).catch((error) => {
      throw codeUnavailable(error);
    });
    if (commit) this.#recentCommits.set(commit, true);
    return commit;
  }

  /** As of the last fetch. */
  branches(): string[] {
    return [...this.#fetcher.commitByRef.keys()].flatMap((ref) => /^refs\/heads\/(.*)/s.exec(ref)?.[1] ?? []);
  }

  /** Deletes the mirror of a repository that is no longer served. Later reads do not fetch it again. */
  async remove(): Promise<void> {
    this.#remote = undefined;
    this.#recentCommits.clear();
    await this.#fetcher.delete();
  }

  get isBusy(): boolean {
    return this.#inFlight > 0;
  }

  /** Does nothing and returns false if the mirror is in use, or was within `idleMs`. */
  async evict(idleMs: number): Promise<boolean> {
    const isInUse = () => this.isBusy || performance.now() - this.#usedAt < idleMs;
    return !isInUse() && this.#fetcher.delete(isInUse);
  }

  close(): void {
    this.#remote = undefined;
    this.reader.close();
  }

  async #find(remote: Remote, ref: string): Promise<string | null> {
    const askedAt = performance.now();
    const isFullId = /^[0-9a-f]{40}$/i.test(ref);
    const pullRef = /^(?:refs\/)?(pull\/\d{1,9}\/head)$/.exec(ref)?.[1];
    const target = pullRef ? `refs/${pullRef}` : BRANCHES_AND_TAGS;
    const lookUp = async () => (isFullId ? undefined : this.#named(ref)) ?? (await this.#commitById(ref));

    // A commit id is immutable, so a stale copy is good enough.
    if (!this.#fetcher.isWarm() || !isFullId) await this.#fetcher.fetch(remote, target, 0);
    // The fetch succeeded, so forget any failed rebuild.
    this.#rebuilding = undefined;
    const known = await lookUp();
    if (known) return known;
    await this.#fetcher.fetch(remote, target, askedAt);
    const fetched = await lookUp();
    if (fetched || !isFullId) return fetched;
    await this.#fetcher.fetch(remote, ref.toLowerCase(), askedAt);
    return lookUp();
  }

  #named(ref: string): string | undefined {
    const candidates = [ref, `refs/heads/${ref}`, `refs/tags/${ref}`, `refs/${ref}`];
    return candidates.map((name) => this.#fetcher.commitByRef.get(name)).find(Boolean);
  }

  async #commitById(ref: string): Promise<string | null> {
    return /^[0-9a-f]{7,40}$/i.test(ref) ? this.reader.findCommit(ref) : null;
  }

  async #inUse<T>(work: () => Promise<T>): Promise<T> {
    this.#inFlight++;
    try {
      return await work();
    } finally {
      this.#inFlight--;
      this.#usedAt = performance.now();
    }
  }

  /** Retries a read if the copy was corrupt, or was replaced while it ran. */
  #reading<T>(read: () => Promise<T>): Promise<T> {
    return this.#inUse(async () => {
      let failure: unknown = new CorruptMirror("The mirror was replaced during a read");
      for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        if (this.#readableGeneration !== this.#fetcher.generation) await this.#rebuilt();
        const generation = this.#readableGeneration;
        const isSameCopy = () => generation === this.#fetcher.generation;
        if (!isSameCopy()) continue;
        try {
          const answer = await read();
          if (isSameCopy()) return answer;
        } catch (error) {
          if (!isSameCopy()) continue;
          if (!(error instanceof CorruptMirror)) throw error;
          this.#discard(error);
          failure = error;
        }
      }
      throw codeUnavailable(failure);
    });
  }

  #discard(damage: CorruptMirror): void {
    this.#parts.damaged(damage);
    this.#fetcher.discard();
  }

  #rebuilt(): Promise<void> {
    if (this.#rebuilding) return this.#rebuilding;
    const work = this.#inUse(() => this.#rebuild());
    const end = () => {
      if (this.#rebuilding === rebuilding) this.#rebuilding = undefined;
    };
    work.then(end, () => setTimeout(end, REBUILD_BACKOFF_MS).unref());
    const rebuilding = withTimeout(work, FETCH_TIMEOUT_MS).catch((error) => {
      throw isIbidError(error) ? error : codeUnavailable(error);
    });
    this.#rebuilding = rebuilding;
    return rebuilding;
  }

  async #rebuild(): Promise<void> {
    const remote = this.#remote;
    if (!remote) throw new GitError("The repository has not been fetched");
    if (!this.#fetcher.isWarm()) await this.#fetcher.fetch(remote, BRANCHES_AND_TAGS, 0);
    if (!this.#fetcher.isWarm()) return;
    const { generation, commitByRef } = this.#fetcher;
    const heads = new Set(commitByRef.values());
    for (const commit of [...this.#recentCommits.rkeys()]) {
      if (heads.has(commit)) continue;
      if (!(await this.#source.read(commit).catch(() => null))) await this.#fetcher.fetch(remote, commit, 0);
    }
    this.#readableGeneration = generation;
  }
}

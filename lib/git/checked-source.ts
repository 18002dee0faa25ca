import type { Limiter } from "../base/limiter.ts";
import { limits } from "../domain/limits.ts";
import { isUnreadable } from "./failures.ts";
import type { GitSource } from "./git-reader.ts";
import type { MirrorFolder } from "./mirror-folder.ts";
import { type GitObject, ObjectStream } from "./object-stream.ts";
import type { ProcessSlots } from "./process-slots.ts";
import { CorruptMirror, GitError, runGit } from "./run-git.ts";

const MAX_CACHED_MISSES = 1000;

/** Reads a mirror, and throws `CorruptMirror` instead of returning a result that missing or corrupt files have affected. */
export class CheckedSource implements GitSource {
  readonly #folder: MirrorFolder;
  readonly #objects: ObjectStream;
  readonly #commands: Limiter;
  #neverFetched = new Set<string>();

  constructor(folder: MirrorFolder, { slots, commands }: { slots: ProcessSlots; commands: Limiter }) {
    this.#folder = folder;
    this.#objects = new ObjectStream(folder.path, limits.citedFileBytes, { slots, verify: true });
    this.#commands = commands;
  }

  async read(id: string): Promise<GitObject | null> {
    try {
      const object = await this.#objects.read(id);
      if (object || !(await this.#wasFetched(id))) return object;
      // A concurrent fetch may just have added it.
      const arrived = await this.#objects.read(id);
      if (!arrived) throw new CorruptMirror(`The mirror has lost the object ${id}`);
      return arrived;
    } catch (error) {
      const gaveUp = error instanceof GitError && error.exitCode !== null;
      throw gaveUp || isUnreadable(error) ? new CorruptMirror((error as Error).message) : error;
    }
  }

  async run(args: string[]): Promise<string> {
    try {
      return await this.#commands(() => runGit(this.#folder.path, args, {}, /^error:/m));
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      // Git reports the same error for a commit that was never fetched.
      const revisions = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
      for (const id of revisions.join(" ").match(/\b[0-9a-f]{40}\b/g) ?? []) {
        if (!(await this.read(id))) throw error;
      }
      throw new CorruptMirror((error as Error).message);
    }
  }

  /** Clears the cache of missing objects. Call it after a fetch. */
  clearMissingCache(): void {
    this.#neverFetched = new Set();
  }

  close(): void {
    this.#objects.close();
  }

  async #wasFetched(id: string): Promise<boolean> {
    const known = this.#neverFetched;
    if (known.has(id) || !/^[0-9a-f]{4,40}$/.test(id)) return false;
    if (await this.#folder.wasFetched(id)) return true;
    if (known.size >= MAX_CACHED_MISSES) known.clear();
    known.add(id);
    return false;
  }
}

import { LRUCache } from "lru-cache";
import { inSlices } from "../base/work.ts";
import type { CodeReader, Entry, FileChange, TextFile } from "../citations/reader.ts";
import { type Sketch, sketchOf } from "../citations/sketch.ts";
import { limits } from "../domain/limits.ts";
import { decodeText, decodeTree, textBytes } from "./decode.ts";
import { type GitObject, ObjectStream } from "./object-stream.ts";
import { GitError, runGit } from "./run-git.ts";

/** Shared by all repositories, so that one budget bounds them. Keys start with the repository. */
export type ObjectCache = LRUCache<string, Promise<unknown>>;

export function createObjectCache(maxBytes = 128 * 1024 * 1024): ObjectCache {
  return new LRUCache({ maxSize: maxBytes });
}

const SMALL = 300;
/** Lines, their keys and their code without comments take several times the file's own size. */
const TEXT_OVERHEAD = 5;

/** Reads one repository. Paths are looked up in trees here, and never reach git. */
export class GitReader implements CodeReader {
  readonly #gitDir: string;
  readonly #objects: ObjectStream;
  readonly #cache: ObjectCache;

  constructor(gitDir: string, cache: ObjectCache = createObjectCache()) {
    this.#gitDir = gitDir;
    this.#objects = new ObjectStream(gitDir, limits.citedFileBytes);
    this.#cache = cache;
  }

  close(): void {
    this.#objects.close();
  }

  /** The full id of the commit with this full or abbreviated id. */
  async findCommit(id: string): Promise<string | null> {
    const object = await this.#objects.read(id.toLowerCase());
    return object?.type === "commit" ? object.id : null;
  }

  /** The commit that any of git's revisions names, such as a branch or `HEAD~2`. For a local user's own repository. */
  resolveRevision(revision: string): Promise<string | null> {
    return this.#cached(`revision ${revision}`, async () => {
      const options = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
      const commit = (await this.findCommit(revision)) ?? (await runGit(this.#gitDir, options).catch(() => "")).trim();
      return [commit || null, SMALL];
    });
  }

  async has(objectId: string): Promise<boolean> {
    const key = `has ${objectId}`;
    const present = await this.#cached(key, async () => [(await this.#objects.read(objectId)) !== null, SMALL]);
    // The next fetch may bring it.
    if (!present) this.#cache.delete(`${this.#gitDir} ${key}`);
    return present;
  }

  async entry(commit: string, path: string): Promise<Entry | null> {
    let entry: Entry | undefined = { kind: "folder", id: await this.#rootOf(commit) };
    for (const name of path.split("/")) {
      if (entry?.kind !== "folder") return null;
      entry = (await this.#tree(entry.id)).get(name);
    }
    return entry ?? null;
  }

  text(blobId: string): Promise<TextFile | "binary" | "too_large"> {
    return this.#cached<TextFile | "binary" | "too_large">(`text ${blobId}`, async () => {
      const { content } = await this.#require(blobId, "blob");
      const file = content ? await inSlices(decodeText(content)) : "too_large";
      return [file, SMALL + (typeof file === "string" ? 0 : (content?.length ?? 0) * TEXT_OVERHEAD)];
    });
  }

  sketch(blobId: string): Promise<Sketch | null> {
    return this.#cached(`sketch ${blobId}`, async () => {
      const { content } = await this.#require(blobId, "blob");
      const bytes = content && textBytes(content);
      const sketch = bytes && (await inSlices(sketchOf(bytes)));
      return [sketch, SMALL + (sketch?.byteLength ?? 0)];
    });
  }

  async names(folderId: string): Promise<string[]> {
    return [...(await this.#tree(folderId)).keys()];
  }

  changes(from: string | null, to: string): Promise<FileChange[]> {
    return this.#cached(`changes ${from} ${to}`, async () => {
      const changes = await this.#compareTrees("", from && (await this.#rootOf(from)), await this.#rootOf(to));
      return [changes, SMALL * (changes.length + 1)];
    });
  }

  async descendsFrom(commit: string, ancestor: string): Promise<boolean> {
    if (commit === ancestor) return true;
    return (await this.has(ancestor)) && (await this.mergeBase(ancestor, commit)) === ancestor;
  }

  mergeBase(one: string, other: string): Promise<string | null> {
    return this.#cached<string | null>(`base ${one} ${other}`, async () => {
      try {
        return [(await runGit(this.#gitDir, ["merge-base", "--end-of-options", one, other])).trim(), SMALL];
      } catch (error) {
        if (error instanceof GitError && error.exitCode === 1) return [null, SMALL];
        throw error;
      }
    });
  }

  /** The latest commits after `from`, up to `to`, that changed a path; oldest first. */
  commitsTouching(path: string, from: string | null, to: string, max: number): Promise<string[]> {
    return this.#cached(`log ${from} ${to} ${max} ${path}`, async () => {
      const options = ["--reverse", `--max-count=${max}`, "--end-of-options"];
      const output = await runGit(this.#gitDir, ["rev-list", ...options, from ? `${from}..${to}` : to, "--", path]);
      return [output.split("\n").filter(Boolean), SMALL * max];
    });
  }

  async #compareTrees(prefix: string, beforeId: string | null, afterId: string | null): Promise<FileChange[]> {
    if (beforeId === afterId) return [];
    const [before, after] = await Promise.all([beforeId, afterId].map((id) => (id ? this.#tree(id) : undefined)));
    const parts: (FileChange[] | Promise<FileChange[]>)[] = [];
    for (const name of new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])) {
      const [old, current] = [before?.get(name), after?.get(name)];
      if (old?.id === current?.id) continue;
      const idIf = (kind: Entry["kind"], entry: Entry | undefined) => (entry?.kind === kind ? entry.id : null);
      const change = { path: prefix + name, before: idIf("file", old), after: idIf("file", current) };
      if (change.before || change.after) parts.push([change]);
      if (old?.kind === "folder" || current?.kind === "folder") {
        parts.push(this.#compareTrees(`${change.path}/`, idIf("folder", old), idIf("folder", current)));
      }
    }
    return (await Promise.all(parts)).flat();
  }

  #rootOf(commit: string): Promise<string> {
    return this.#cached(`root ${commit}`, async () => {
      const content = (await this.#require(commit, "commit")).content as Buffer;
      return [content.toString("latin1", "tree ".length, content.indexOf(10)), SMALL];
    });
  }

  #tree(id: string): Promise<Map<string, Entry>> {
    return this.#cached(`tree ${id}`, async () => {
      const entries = decodeTree((await this.#require(id, "tree")).content as Buffer, id.length);
      return [entries, SMALL + entries.size * 200];
    });
  }

  async #require(id: string, type: string): Promise<GitObject> {
    const object = await this.#objects.read(id);
    if (object?.type !== type) throw new GitError(`The ${type} ${id} is not in the repository`);
    return object;
  }

  /** Objects never change, so a result holds for good. A failure is not kept. */
  #cached<T>(name: string, load: () => Promise<[value: T, bytes: number]>): Promise<T> {
    const key = `${this.#gitDir} ${name}`;
    const known = this.#cache.get(key);
    if (known) return known as Promise<T>;
    const loading = load().then(([value, size]) => {
      this.#cache.set(key, Promise.resolve(value), { size });
      return value;
    });
    this.#cache.set(key, loading, { size: SMALL });
    loading.catch(() => this.#cache.delete(key));
    return loading;
  }
}

import { LRUCache } from "lru-cache";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import { inSlices } from "../base/work.ts";
import type { Entry, FileChange, HistoryReader, LineOrigin, TextFile } from "../citations/reader.ts";
import { type Sketch, sketchOf } from "../citations/sketch.ts";
import { limits } from "../domain/limits.ts";
import { decodeChanges, decodeCommit, decodeText, decodeTree, textBytes } from "./decode.ts";
import { decodeBlame, decodeMatches } from "./decode-lines.ts";
import { type GitObject, ObjectStream } from "./object-stream.ts";
import { GitError, runGit } from "./run-git.ts";

/** Shared by all repositories, so that one size limit covers them. Keys are prefixed with the repository. */
export type ObjectCache = LRUCache<string, Promise<unknown>>;

export function createObjectCache(maxBytes = 128 * 1024 * 1024): ObjectCache {
  return new LRUCache({ maxSize: maxBytes });
}

/** Access to git: reading an object, and running a command. */
export interface GitSource {
  read(id: string): Promise<GitObject | null>;
  run(args: string[]): Promise<string>;
  close(): void;
}

function plainSource(gitDir: string): GitSource {
  const objects = new ObjectStream(gitDir, limits.citedFileBytes);
  return { read: (id) => objects.read(id), run: (args) => runGit(gitDir, args), close: () => objects.close() };
}

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const EMPTY_TREE_SHA256 = "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321";
const SMALL = 300;
const MAX_FILES_SEARCHED = 200;
const WORDS_PER_SEARCH = 400;
/** Lines, their keys and their code without comments take several times the file's own size. */
const TEXT_OVERHEAD = 5;

/** Reads one repository. Paths are looked up in trees here, and reach git only as literal paths after `--`. */
export class GitReader implements HistoryReader {
  readonly #gitDir: string;
  #scope: string;
  readonly #source: GitSource;
  readonly #cache: ObjectCache;
  readonly #serialize = createKeyedMutex<"command" | "search">();

  constructor(gitDir: string, cache: ObjectCache = createObjectCache(), source = plainSource(gitDir)) {
    this.#gitDir = gitDir;
    this.#scope = gitDir;
    this.#source = source;
    this.#cache = cache;
  }

  close(): void {
    this.#source.close();
  }

  /** Invalidates the cache when the repository is replaced by a fresh copy, which may lack objects that the old one had. */
  forget(): void {
    this.close();
    this.#scope = `${this.#gitDir} ${performance.now()}`;
  }

  /** Rejects unless git can open the repository. It starts only the `cat-file` process. */
  async open(): Promise<void> {
    await this.#source.read(EMPTY_TREE);
  }

  /** Resolves a full or abbreviated commit id to the full id. */
  async findCommit(id: string): Promise<string | null> {
    const object = await this.#source.read(id.toLowerCase());
    return object?.type === "commit" ? object.id : null;
  }

  /** Resolves any git revision, such as a branch or `HEAD~2`. Use it only on the local user's own repository. */
  resolveRevision(revision: string): Promise<string | null> {
    return this.#cached(`revision ${revision}`, async () => {
      const options = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
      const commit = (await this.findCommit(revision)) ?? (await this.#run(options).catch(() => "")).trim();
      return [commit || null, SMALL];
    });
  }

  async has(objectId: string): Promise<boolean> {
    const key = `has ${objectId}`;
    const present = await this.#cached(key, async () => [(await this.#source.read(objectId)) !== null, SMALL]);
    // Do not cache a miss, since the next fetch may add the object.
    if (!present) this.#cache.delete(`${this.#scope} ${key}`);
    return present;
  }

  entry(commit: string, path: string): Promise<Entry | null> {
    return this.#cached(`entry ${commit} ${path}`, async () => [await this.#walk(commit, path), SMALL + path.length]);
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
      const options = ["-r", "-z", "--no-renames", "--no-abbrev", "--end-of-options"];
      const base = from ?? (to.length === EMPTY_TREE_SHA256.length ? EMPTY_TREE_SHA256 : EMPTY_TREE);
      const changes = await inSlices(decodeChanges(await this.#run(["diff-tree", ...options, base, to])));
      return [changes, SMALL * (changes.length + 1)];
    });
  }

  async descendsFrom(commit: string, ancestor: string): Promise<boolean> {
    if (commit === ancestor) return true;
    if (!(await this.has(ancestor))) return false;
    // Many anchors were last confirmed under the same head, so one cached merge-base with that head answers for all.
    const key = `${this.#scope} under ${ancestor}`;
    const lastHead = (await this.#cache.get(key)) as string | undefined;
    if (lastHead && (await this.mergeBase(lastHead, commit).catch(() => null)) === lastHead) return true;
    const descends = (await this.mergeBase(ancestor, commit)) === ancestor;
    if (descends) this.#cache.set(key, Promise.resolve(commit), { size: SMALL });
    return descends;
  }

  mergeBase(one: string, other: string): Promise<string | null> {
    return this.#cached<string | null>(`base ${one} ${other}`, async () => {
      try {
        return [(await this.#run(["merge-base", "--end-of-options", one, other])).trim(), SMALL];
      } catch (error) {
        // It exits with 1 too when it could not read a commit on the way.
        if (error instanceof GitError && error.exitCode === 1 && !/error:/.test(error.message)) return [null, SMALL];
        throw error;
      }
    });
  }

  search(commit: string, name: string): Promise<string[]> {
    return this.#cached(`search ${commit} ${name}`, async () => {
      // After a push, only the files that differ from the commit of the last search need reading.
      const key = `${this.#scope} last search ${name}`;
      const last = (await this.#cache.get(key)) as { commit: string; paths: string[] } | undefined;
      const changes = last && (await this.changes(last.commit, commit).catch(() => undefined));
      const changed = changes && changes.length <= MAX_FILES_SEARCHED ? changes.map(({ path }) => path) : null;
      const kept = changed ? (last?.paths ?? []).filter((path) => !changed.includes(path)) : [];
      const paths = [...kept, ...(changed?.length === 0 ? [] : await this.#grep(commit, name, changed ?? []))].sort();
      const size = SMALL + 2 * paths.join().length;
      this.#cache.set(key, Promise.resolve({ commit, paths }), { size });
      return [paths, size];
    });
  }

  /** Reads the files once for many words, so that `search` then answers for each from the cache. */
  async searchAhead(commit: string, names: string[]): Promise<void> {
    const isNew = (name: string) => /^\w+$/.test(name) && !this.#cache.has(`${this.#scope} search ${commit} ${name}`);
    const words = [...new Set(names)].filter(isNew);
    for (let start = 0; start < words.length; start += WORDS_PER_SEARCH) {
      const batch = words.slice(start, start + WORDS_PER_SEARCH);
      const options = ["-o", "--no-line-number", "--no-column", "-P", "-e", `\\b(?:${batch.join("|")})\\b`];
      // Git may be built without PCRE. Then `search` looks for each word by itself.
      const output = await this.#runGrep([...options, commit, "--"]).catch(() => null);
      if (output === null) return;
      const found = await inSlices(decodeMatches(output, commit));
      for (const word of batch) {
        const paths = [...(found.get(word) ?? [])].sort();
        await this.#cached(`search ${commit} ${word}`, async () => [paths, SMALL + 2 * paths.join().length]);
      }
    }
  }

  async #grep(commit: string, name: string, paths: string[]): Promise<string[]> {
    const output = await this.#runGrep(["-l", "-w", "-F", "-e", name, commit, "--", ...paths]);
    return output.split("\0").flatMap((record) => record.slice(commit.length + 1) || []);
  }

  /** In a queue of its own, since without paths it reads every file. */
  #runGrep(args: string[]): Promise<string> {
    const run = () => this.#source.run(["grep", "-I", "-z", "--no-color", ...args]);
    return this.#serialize("search", run).catch((error) => {
      if (error instanceof GitError && error.exitCode === 1) return "";
      throw error;
    });
  }

  /** Where each line of a file was written, through changes of white space, moves within it, and renames. */
  blame(commit: string, path: string): Promise<LineOrigin[]> {
    return this.#cached(`blame ${commit} ${path}`, async () => {
      const options = ["--incremental", "-w", "-M", "--no-textconv", "--no-ignore-revs-file"];
      // Slow, so it bypasses the command queue.
      const origins = await inSlices(decodeBlame(await this.#source.run(["blame", ...options, commit, "--", path])));
      return [origins, SMALL * (origins.length + 1)];
    });
  }

  /** The first parent. Undefined for a root commit, and where a shallow clone ends. */
  async parentOf(commit: string): Promise<string | undefined> {
    const content = (await this.#require(commit, "commit")).content as Buffer;
    const parent = /^tree \w{1,64}\nparent (\w{1,64})/.exec(content.toString("latin1", 0, 200))?.[1];
    return parent && (await this.has(parent)) ? parent : undefined;
  }

  /** Every commit up to `head`, followed by its parents. Parents come before their children. */
  ancestry(head: string): Promise<string[][]> {
    return this.#cached(`ancestry ${head}`, async () => {
      const lines = await this.#listCommits(["--parents", "--topo-order", "--reverse"], head, []);
      return [lines.map((line) => line.split(" ")), SMALL * (lines.length + 1)];
    });
  }

  commitsTouching(path: string, from: string | null, to: string, max: number): Promise<string[]> {
    return this.#listCommits(["--reverse", `--max-count=${max}`], from ? `${from}..${to}` : to, [path]);
  }

  /** A branch's first-parent history, newest first. With `paths`, only the commits that changed one of them. */
  firstParents(head: string, paths: string[], max: number): Promise<string[]> {
    return this.#listCommits(["--first-parent", `--max-count=${max}`], head, paths);
  }

  /** The paths that each of the latest commits changed, newest first. Merges are left out. */
  async pathsByCommit(head: string, max: number): Promise<string[][]> {
    const options = ["--no-merges", "--no-renames", "--name-only", "-z", "--format=tformat:/", `--max-count=${max}`];
    // Slow, so it bypasses the command queue. No path is "/", so that marks the start of each commit.
    const output = await this.#source.run(["log", ...options, "--end-of-options", head]);
    const commits = `\0${output}`.split(/\0\/(?=\0)/).slice(1);
    return commits.map((paths) => paths.replace(/^\0\n/, "").split("\0").filter(Boolean));
  }

  async summary(commit: string) {
    return decodeCommit((await this.#require(commit, "commit")).content as Buffer);
  }

  /** The names of the folders inside a folder, or at the top. */
  async subfolders(commit: string, path: string | undefined): Promise<string[]> {
    const folder = path ? await this.entry(commit, path) : { kind: "folder", id: await this.#rootOf(commit) };
    const entries = folder?.kind === "folder" ? [...(await this.#tree(folder.id))] : [];
    return entries.filter(([, { kind }]) => kind === "folder").map(([name]) => name);
  }

  #listCommits(options: string[], range: string, paths: string[]): Promise<string[]> {
    const args = ["rev-list", ...options, "--end-of-options", range, "--", ...paths];
    return this.#cached(args.join("\0"), async () => {
      const output = await this.#run(args);
      return [output.split("\n").filter(Boolean), SMALL + 2 * output.length];
    });
  }

  async #walk(commit: string, path: string): Promise<Entry | null> {
    let entry: Entry | undefined = { kind: "folder", id: await this.#rootOf(commit) };
    for (const name of path.split("/")) {
      if (entry?.kind !== "folder") return null;
      entry = (await this.#tree(entry.id)).get(name);
    }
    return entry ?? null;
  }

  #rootOf(commit: string): Promise<string> {
    return this.#cached(`root ${commit}`, async () => {
      const content = (await this.#require(commit, "commit")).content as Buffer;
      return [content.toString("latin1", "tree ".length, content.indexOf(10)), SMALL];
    });
  }

  #tree(id: string): Promise<Map<string, Entry>> {
    return this.#cached(`tree ${id}`, async () => {
      const entries = await inSlices(decodeTree((await this.#require(id, "tree")).content as Buffer, id.length));
      return [entries, SMALL + entries.size * 200];
    });
  }

  /** Serialized, or a batch of facts could start hundreds of processes at once. */
  #run(args: string[]): Promise<string> {
    return this.#serialize("command", () => this.#source.run(args));
  }

  async #require(id: string, type: string): Promise<GitObject> {
    const object = await this.#source.read(id);
    if (object?.type !== type) throw new GitError(`The ${type} ${id} is not in the repository`);
    return object;
  }

  /** Git objects are immutable, so results never need invalidation. Failures are not cached. */
  #cached<T>(name: string, load: () => Promise<[value: T, bytes: number]>): Promise<T> {
    const key = `${this.#scope} ${name}`;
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

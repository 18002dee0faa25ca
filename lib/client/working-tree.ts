import { createHash } from "node:crypto";
import { inSlices } from "../base/work.ts";
import type { CodeReader, Entry, FileChange, TextFile } from "../citations/reader.ts";
import { type Sketch, sketchOf } from "../citations/sketch.ts";
import { isSensitivePath } from "../domain/guard/sensitive-paths.ts";
import type { Candidate } from "../domain/recall.ts";
import { decodeText, textBytes } from "../git/decode.ts";
import { createObjectCache, GitReader } from "../git/git-reader.ts";
import type { ChangedFiles } from "./changed-files.ts";
import { readDiskFile } from "./disk-file.ts";
import { lacksHistory, type Workspace } from "./workspace.ts";

/** The pseudo commit id of the working tree, for the citation engine. */
export const ON_DISK = "working-tree";

/** Above this many changed files, none is hashed up front, and a search for moved code reads only those it needs. */
const MAX_FILES_HASHED = 300;
/** Prefixes of pseudo ids, followed by the path, for files and folders that have no git object. */
const FILE = "file:";
const FOLDER = "folder:";

/** Git objects are immutable, so a long-lived process caches them across calls. */
const objects = createObjectCache(32 * 1024 * 1024);

/**
 * HEAD, overlaid with the files that git reports as changed. Only those are read from disk, so ignored files never are.
 * It caches what it reads: create one for each call, and close it.
 */
export class WorkingTree implements CodeReader {
  readonly #workspace: Workspace;
  readonly #changed: ChangedFiles | null;
  readonly #git: GitReader;
  readonly #pathById = new Map<string, string>();
  readonly #landed = new Set<string>();
  readonly #known = new Map<string, Promise<unknown>>();

  /** If `changed` is null because git failed, every read throws, so that verdicts are `unknown`. */
  constructor(workspace: Workspace, changed: ChangedFiles | null, git = new GitReader(workspace.gitDir, objects)) {
    this.#workspace = workspace;
    this.#changed = changed;
    this.#git = git;
  }

  /** Starts git early. It is optional and never throws: read errors show in the verdicts. */
  async open(): Promise<void> {
    await this.#git.open().catch(() => undefined);
  }

  close(): void {
    this.#git.close();
  }

  /** Records the commits on the default branch. A shallow clone lacks history, so it treats them as ancestors. */
  learnLandings(candidates: Candidate[]): void {
    for (const { anchored, citations } of candidates) {
      for (const [index, citation] of anchored.entries()) {
        const view = citations[index];
        if (citation.type !== "file" || view?.type !== "file" || !view.landed) continue;
        // The default branch may still have the code of a replaced anchor, and not the code that replaced it.
        const replaced = citation.anchors.filter((anchor) => anchor.replaced);
        for (const { commit } of replaced.length > 0 ? replaced : citation.anchors)
          if (commit) this.#landed.add(commit);
      }
    }
  }

  async has(objectId: string): Promise<boolean> {
    return this.#pathOf(objectId) !== undefined || this.#once(`has ${objectId}`, () => this.#git.has(objectId));
  }

  async entry(commit: string, path: string): Promise<Entry | null> {
    if (isSensitivePath(path)) return null;
    if (commit !== ON_DISK) return this.#git.entry(commit, path);
    const id = this.#changedFiles().get(path) && (await this.#idOf(path));
    if (id) return { kind: "file", id };
    if ((await this.#changedFolders()).has(path)) {
      return (await this.#namesIn(path)).length > 0 ? { kind: "folder", id: FOLDER + path } : null;
    }
    return this.#changedFiles().has(path) ? null : this.#committed(path);
  }

  text(blobId: string): Promise<TextFile | "binary" | "too_large"> {
    const path = this.#pathOf(blobId);
    if (path === undefined) return this.#git.text(blobId);
    return this.#once(`text ${path}`, async () => {
      const content = await this.#read(path);
      if (content === null) throw new Error(`${path} is no longer there`);
      return content === "too_large" ? content : inSlices(decodeText(content));
    });
  }

  sketch(blobId: string): Promise<Sketch | null> {
    const path = this.#pathOf(blobId);
    if (path === undefined) return this.#git.sketch(blobId);
    return this.#once(`sketch ${path}`, async () => {
      const content = await this.#read(path);
      const bytes = Buffer.isBuffer(content) ? textBytes(content) : null;
      return bytes && inSlices(sketchOf(bytes));
    });
  }

  names(folderId: string): Promise<string[]> {
    return folderId.startsWith(FOLDER) ? this.#namesIn(folderId.slice(FOLDER.length)) : this.#git.names(folderId);
  }

  changes(from: string | null, to: string): Promise<FileChange[]> {
    if (to !== ON_DISK) return this.#git.changes(from, to);
    return this.#once(`changes ${from}`, async () => {
      const { head } = this.#workspace;
      const changed = this.#changedFiles();
      const committed = head && from !== head ? await this.#git.changes(from, head) : [];
      const changes = committed.filter(({ path }) => !changed.has(path));
      for (const [path, isPresent] of changed) {
        if (isSensitivePath(path)) continue;
        const earlier = from ? await this.#git.entry(from, path) : null;
        const before = earlier?.kind === "file" ? earlier.id : null;
        const after = isPresent ? (changed.size > MAX_FILES_HASHED ? FILE + path : await this.#idOf(path)) : null;
        if (before !== after) changes.push({ path, before, after });
      }
      return changes;
    });
  }

  async search(commit: string, name: string): Promise<string[]> {
    if (commit !== ON_DISK) return this.#git.search(commit, name);
    const { head } = this.#workspace;
    const changed = this.#changedFiles();
    const paths = (head ? await this.#git.search(head, name) : []).filter((path) => !changed.has(path));
    for (const path of changed.keys()) {
      const content = await this.#read(path);
      if (Buffer.isBuffer(content) && content.includes(name)) paths.push(path);
    }
    return paths.sort();
  }

  async commitsTouching(path: string, from: string | null, to: string, max: number): Promise<string[]> {
    if (to !== ON_DISK) return this.#git.commitsTouching(path, from, to, max);
    const { head } = this.#workspace;
    return head && !this.#changedFiles().has(path) ? this.#git.commitsTouching(path, from, head, max) : [];
  }

  async descendsFrom(commit: string, ancestor: string): Promise<boolean> {
    const { head, root } = this.#workspace;
    const from = commit === ON_DISK ? head : commit;
    if (!from) return false;
    if (await this.#git.descendsFrom(from, ancestor)) return true;
    return this.#landed.has(ancestor) && this.#once("lacks history", () => lacksHistory(root));
  }

  /** The untracked and edited files in a folder, at any depth. */
  changedIn(folder: string): string[] {
    return [...this.#changedFiles()].flatMap(([path, isPresent]) =>
      isPresent && path.startsWith(`${folder}/`) ? path : [],
    );
  }

  #changedFiles(): ChangedFiles {
    if (!this.#changed) throw new Error("git could not list the changes in the working tree");
    return this.#changed;
  }

  /** Maps each folder with a change below it to the names of its children that lead to a change. */
  #changedFolders(): Promise<Map<string, Set<string>>> {
    return this.#once("folders", async () => {
      const folders = new Map<string, Set<string>>();
      for (const path of this.#changedFiles().keys()) {
        const parts = path.split("/");
        for (let depth = 1; depth < parts.length; depth++) {
          const folder = parts.slice(0, depth).join("/");
          folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(parts[depth] as string));
        }
      }
      return folders;
    });
  }

  #namesIn(folder: string): Promise<string[]> {
    return this.#once(`names ${folder}`, async () => {
      const [committed, folders] = await Promise.all([this.#committed(folder), this.#changedFolders()]);
      const names = new Set(committed?.kind === "folder" ? await this.#git.names(committed.id) : []);
      for (const name of folders.get(folder) ?? []) {
        const path = `${folder}/${name}`;
        if (this.#changedFiles().get(path) || (folders.has(path) && (await this.#namesIn(path)).length > 0))
          names.add(name);
        else names.delete(name);
      }
      return [...names].sort();
    });
  }

  async #committed(path: string): Promise<Entry | null> {
    return this.#workspace.head ? this.#git.entry(this.#workspace.head, path) : null;
  }

  /** The file's git blob id, which identifies a pure rename. */
  #idOf(path: string): Promise<string | null> {
    return this.#once(`id ${path}`, async () => {
      const content = await this.#read(path).catch(() => "unreadable" as const);
      if (!Buffer.isBuffer(content)) return content && FILE + path;
      const id = createHash(this.#workspace.head?.length === 64 ? "sha256" : "sha1")
        .update(`blob ${content.length}\0`)
        .update(content)
        .digest("hex");
      this.#pathById.set(id, path);
      return id;
    });
  }

  #pathOf(id: string): string | undefined {
    return id.startsWith(FILE) ? id.slice(FILE.length) : this.#pathById.get(id);
  }

  /** All disk reads go through here. Anchor ids come from the server and are untrusted, so the path is checked here. */
  async #read(path: string): Promise<Buffer | "too_large" | null> {
    if (!this.#changedFiles().get(path) || isSensitivePath(path)) return null;
    return this.#once(`read ${path}`, () => readDiskFile(this.#workspace.root, path));
  }

  #once<T>(key: string, load: () => Promise<T>): Promise<T> {
    if (!this.#known.has(key)) this.#known.set(key, load());
    return this.#known.get(key) as Promise<T>;
  }
}

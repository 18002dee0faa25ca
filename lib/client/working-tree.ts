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
import { localGit } from "./local-git.ts";
import type { Workspace } from "./workspace.ts";

/** What stands for the tree where the citation engine expects a commit. */
export const ON_DISK = "working-tree";

/** With more changed files than this, a search for moved code reads only those that it needs. */
const MAX_FILES_HASHED = 300;
/** Ids of what git has no object for. The path follows. */
const FILE = "file:";
const FOLDER = "folder:";

/** Git's objects never change, so a process that lives on keeps them from one call to the next. */
const objects = createObjectCache(32 * 1024 * 1024);

/**
 * The last commit, overlaid with the files that git reports as changed. Only those are read from disk, which keeps out
 * all that is ignored. It is one moment's view: make a new one for each call, and close it.
 */
export class WorkingTree implements CodeReader {
  readonly #workspace: Workspace;
  readonly #changed: ChangedFiles | null;
  readonly #git: GitReader;
  readonly #pathById = new Map<string, string>();
  readonly #landed = new Set<string>();
  readonly #known = new Map<string, Promise<unknown>>();

  /** Where git could not list the changes, every question fails, so that verdicts are `unknown`. */
  constructor(workspace: Workspace, changed: ChangedFiles | null) {
    this.#workspace = workspace;
    this.#changed = changed;
    this.#git = new GitReader(workspace.gitDir, objects);
  }

  /** Optional, and it never fails: what git cannot read shows in the verdicts. */
  async open(): Promise<void> {
    await this.#git.open().catch(() => undefined);
  }

  close(): void {
    this.#git.close();
  }

  /** A shallow clone cannot tell what it descends from. There, what has landed on the default branch counts. */
  learnLandings(candidates: Candidate[]): void {
    for (const { anchored, citations } of candidates) {
      for (const [index, citation] of anchored.entries()) {
        const view = citations[index];
        if (citation.type !== "file" || view?.type !== "file" || !view.landed) continue;
        // The default branch may still rest on a replaced anchor, and lack the code that replaced it.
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

  async descendsFrom(commit: string, ancestor: string): Promise<boolean> {
    const { head, root } = this.#workspace;
    const from = commit === ON_DISK ? head : commit;
    if (!from) return false;
    if (await this.#git.descendsFrom(from, ancestor)) return true;
    if (!this.#landed.has(ancestor)) return false;
    return (await this.#once("shallow", () => localGit(root, ["rev-parse", "--is-shallow-repository"]))) === "true\n";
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

  /** Each folder that has a change below it, with the names in it that lead to one. */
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

  /** The id that git would give it, by which a file that was only renamed is recognized. */
  #idOf(path: string): Promise<string | null> {
    return this.#once(`id ${path}`, async () => {
      const content = await this.#read(path).catch(() => "unreadable" as const);
      if (!Buffer.isBuffer(content)) return content && FILE + path;
      const id = createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
      this.#pathById.set(id, path);
      return id;
    });
  }

  #pathOf(id: string): string | undefined {
    return id.startsWith(FILE) ? id.slice(FILE.length) : this.#pathById.get(id);
  }

  /** The one way to the disk. An anchor's ids come from the server, so the path is checked here and not by the callers. */
  async #read(path: string): Promise<Buffer | "too_large" | null> {
    if (!this.#changedFiles().get(path) || isSensitivePath(path)) return null;
    return this.#once(`read ${path}`, () => readDiskFile(this.#workspace.root, path));
  }

  #once<T>(key: string, load: () => Promise<T>): Promise<T> {
    if (!this.#known.has(key)) this.#known.set(key, load());
    return this.#known.get(key) as Promise<T>;
  }
}

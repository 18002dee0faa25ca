import { existsSync } from "node:fs";
import { mkdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createKeyedMutex } from "../base/keyed-mutex.ts";
import { type Inventory, inventoryPath, isGone, readInventory, takeInventory, writeInventory } from "./inventory.ts";
import { indexLists } from "./pack-index.ts";
import { CorruptMirror, GitError, runGit } from "./run-git.ts";

export const BRANCHES_AND_TAGS = "branches and tags";

const missingOnRemote = /couldn't find remote ref|not our ref|unadvertised object|no such remote ref/i;

/** The default thresholds of `git gc --auto`. */
const MAX_LOOSE_OBJECTS = 6700;
const MAX_PACKS = 50;

/** The files of one mirror. The caller must serialize changes. */
export class MirrorFolder {
  readonly path: string;
  /** A mutex: repacking replaces the files that the inventory lists, so look-ups must wait for it. */
  readonly #withPackLock = createKeyedMutex<null>();
  readonly #checkedIndexes = new Map<string, number>();

  constructor(path: string) {
    this.path = path;
  }

  /** False until the first fetch has finished. */
  exists(): boolean {
    return existsSync(inventoryPath(this.path));
  }

  async create(): Promise<void> {
    const cache = dirname(this.path);
    if ((await stat(cache).catch(() => null))?.isFile()) await rm(cache, { force: true });
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    // GitHub's repositories are SHA-1, whatever git would create by default.
    await runGit(this.path, ["init", "--quiet", "--bare", "--template=", "--object-format=sha1"]);
  }

  /** Deletes the inventory first, so that a partly deleted mirror never looks complete. */
  async delete(): Promise<void> {
    this.#checkedIndexes.clear();
    for (const path of [inventoryPath(this.path), this.path]) {
      await rm(path, { recursive: true, force: true, maxRetries: 2 }).catch((error) => {
        if (!isGone(error)) throw error;
      });
    }
  }

  /** A ref or a commit that the remote lacks is not an error. */
  async fetch(url: string, token: string, target: string): Promise<void> {
    const refspecs =
      target === BRANCHES_AND_TAGS
        ? ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        : [`+${target}:${target.startsWith("refs/") ? target : `refs/commits/${target}`}`];
    const options = ["--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"];
    try {
      await runGit(this.path, ["fetch", ...options, "--", url, ...refspecs], {
        "http.extraHeader": `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`,
        "http.lowSpeedLimit": "1",
        "http.lowSpeedTime": "60",
        "credential.helper": "",
      });
    } catch (error) {
      if (target === BRANCHES_AND_TAGS || !(error instanceof GitError && missingOnRemote.test(error.message))) {
        throw error;
      }
    }
  }

  /** Rewrites the inventory after a fetch, and returns the size. Throws if a file in the previous inventory is missing. */
  async record(isFirst: boolean): Promise<number> {
    const inventory = await takeInventory(this.path);
    const present = new Set(inventory.files);
    if (!isFirst && !(await readInventory(this.path)).files.every((file) => present.has(file))) {
      throw new CorruptMirror("The mirror has lost a file");
    }
    await writeInventory(this.path, inventory);
    if (!needsPacking(inventory)) return inventory.bytes;
    return this.#withPackLock(null, async () => {
      // Anchors may point at unreachable commits. Left loose, those would trigger another repack at once.
      await runGit(this.path, ["repack", "-a", "-d", "-q", "-n", "--keep-unreachable", "--no-write-bitmap-index"]);
      await runGit(this.path, ["pack-refs", "--all"]);
      const packed = await takeInventory(this.path);
      await writeInventory(this.path, packed);
      return packed.bytes;
    });
  }

  async commitByRef(): Promise<Map<string, string>> {
    const format = "--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname)";
    const commitByRef = new Map<string, string>();
    for (const line of (await runGit(this.path, ["for-each-ref", format], {}, /error:|broken/)).split("\n")) {
      const [name = "", ...typesAndIds] = line.split(" ");
      const at = typesAndIds.indexOf("commit");
      if (at >= 0) commitByRef.set(name, typesAndIds[at + 1] as string);
    }
    return commitByRef;
  }

  /** Whether an object with this id was fetched. Throws if the inventory or a pack index is corrupt. */
  wasFetched(id: string): Promise<boolean> {
    return this.#withPackLock(null, async () => {
      const loose = `objects/${id.slice(0, 2)}/${id.slice(2)}`;
      for (const file of (await readInventory(this.path)).files) {
        if (file.startsWith(loose)) return true;
        if (file.endsWith(".idx") && (await indexLists(join(this.path, file), id, this.#checkedIndexes))) return true;
      }
      return false;
    });
  }
}

function needsPacking({ files }: Inventory): boolean {
  const packs = files.filter((file) => file.endsWith(".pack")).length;
  return packs > MAX_PACKS || files.length - 2 * packs > MAX_LOOSE_OBJECTS;
}

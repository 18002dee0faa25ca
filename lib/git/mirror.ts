import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { createSerializer } from "../base/serial.ts";
import { createObjectCache, GitReader, type ObjectCache } from "./git-reader.ts";
import { GitError, runGit } from "./run-git.ts";

export interface Remote {
  url: string;
  token(): Promise<string>;
  /** Refs that were fetched at an earlier version may have moved since. */
  refsVersion: number;
}

const BRANCHES_AND_TAGS = "branches and tags";
const missingOnRemote = /couldn't find remote ref|not our ref|unadvertised object|no such remote ref/i;
const brokenLocally =
  /\.lock|cannot lock|corrupt|bad object|not a git repository|unable to read|necessary objects|is empty/i;

/** A disposable bare copy of one repository. */
export class Mirror {
  readonly reader: GitReader;
  readonly #gitDir: string;
  readonly #oneAtATime = createSerializer<null>();
  #commitByRef = new Map<string, string>();
  #fetched = new Map<string, { refsVersion: number; startedAt: number }>();

  constructor(gitDir: string, cache: ObjectCache) {
    this.#gitDir = gitDir;
    this.reader = new GitReader(gitDir, cache);
  }

  /** The commit of a branch, tag, commit id or `refs/pull/N/head`. It is fetched before it is called unknown. */
  async resolve(remote: Remote, ref: string): Promise<string | null> {
    const askedAt = performance.now();
    if (!existsSync(join(this.#gitDir, "HEAD"))) this.#fetched.clear();
    const isFullId = /^[0-9a-f]{40}$/i.test(ref);
    const pullRef = /^(?:refs\/)?(pull\/\d{1,9}\/head)$/.exec(ref)?.[1];
    const target = pullRef ? `refs/${pullRef}` : BRANCHES_AND_TAGS;
    const lookUp = async () => (isFullId ? undefined : this.#named(ref)) ?? (await this.#commitById(ref));

    // A commit id cannot move, so a copy of any age will do for it.
    if (!isFullId || this.#fetched.size === 0) await this.#fetch(remote, target, 0);
    const known = await lookUp();
    if (known) return known;
    await this.#fetch(remote, target, askedAt);
    const fetched = await lookUp();
    if (fetched || !isFullId) return fetched;
    await this.#fetch(remote, ref.toLowerCase(), askedAt);
    return lookUp();
  }

  /** As of the last fetch. */
  branches(): string[] {
    return [...this.#commitByRef.keys()].flatMap((ref) => /^refs\/heads\/(.*)/s.exec(ref)?.[1] ?? []);
  }

  remove(): Promise<void> {
    return this.#oneAtATime(null, () => this.#wipe());
  }

  #named(ref: string): string | undefined {
    const candidates = [ref, `refs/heads/${ref}`, `refs/tags/${ref}`, `refs/${ref}`];
    return candidates.map((name) => this.#commitByRef.get(name)).find(Boolean);
  }

  async #commitById(ref: string): Promise<string | null> {
    return /^[0-9a-f]{7,40}$/i.test(ref) ? this.reader.findCommit(ref) : null;
  }

  /** Skipped if a fetch that began after `notBefore` already covered this version. */
  async #fetch(remote: Remote, target: string, notBefore: number): Promise<void> {
    const isFresh = () => {
      const last = this.#fetched.get(target);
      return last !== undefined && last.refsVersion >= remote.refsVersion && last.startedAt >= notBefore;
    };
    if (isFresh()) return;
    await this.#oneAtATime(null, async () => {
      if (isFresh()) return;
      const startedAt = performance.now();
      try {
        await this.#download(remote, target);
      } catch (error) {
        if (!(error instanceof GitError && brokenLocally.test(error.message))) throw error;
        await this.#wipe();
        await this.#download(remote, target);
      }
      this.#fetched.set(target, { refsVersion: remote.refsVersion, startedAt });
    });
  }

  async #download(remote: Remote, target: string): Promise<void> {
    if (!existsSync(join(this.#gitDir, "HEAD"))) {
      this.reader.forget();
      await mkdir(this.#gitDir, { recursive: true, mode: 0o700 });
      await runGit(this.#gitDir, ["init", "--quiet", "--bare", "--template="]);
    }
    const refspecs =
      target === BRANCHES_AND_TAGS
        ? ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        : [`+${target}:${target.startsWith("refs/") ? target : `refs/commits/${target}`}`];
    const credentials = Buffer.from(`x-access-token:${await remote.token()}`).toString("base64");
    try {
      await runGit(
        this.#gitDir,
        ["fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--", remote.url, ...refspecs],
        {
          "http.extraHeader": `Authorization: Basic ${credentials}`,
          "http.lowSpeedLimit": "1",
          "http.lowSpeedTime": "60",
          "credential.helper": "",
          "gc.autoDetach": "false",
        },
      );
    } catch (error) {
      if (!(error instanceof GitError && missingOnRemote.test(error.message))) throw error;
    }
    await this.#readRefs();
  }

  async #readRefs(): Promise<void> {
    const format = "--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname)";
    const commitByRef = new Map<string, string>();
    for (const line of (await runGit(this.#gitDir, ["for-each-ref", format])).split("\n")) {
      const [name = "", ...typesAndIds] = line.split(" ");
      const at = typesAndIds.indexOf("commit");
      if (at >= 0) commitByRef.set(name, typesAndIds[at + 1] as string);
    }
    this.#commitByRef = commitByRef;
  }

  async #wipe(): Promise<void> {
    this.reader.forget();
    this.#fetched.clear();
    this.#commitByRef = new Map();
    await rm(this.#gitDir, { recursive: true, force: true });
  }
}

export interface Mirrors {
  of(repositoryId: bigint): Mirror;
  close(): void;
}

export function createMirrors(folder: string): Mirrors {
  const cache = createObjectCache();
  const mirrors = new Map<bigint, Mirror>();
  return {
    of(repositoryId) {
      const mirror = mirrors.get(repositoryId) ?? new Mirror(join(folder, `${repositoryId}.git`), cache);
      mirrors.set(repositoryId, mirror);
      return mirror;
    },
    close() {
      for (const mirror of mirrors.values()) mirror.reader.close();
    },
  };
}

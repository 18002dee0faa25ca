import { GlobSet, rootsOf } from "../text/glob/glob-set.ts";
import { hash } from "./hash.ts";
import { Postings } from "./postings.ts";

export interface Located {
  text: string;
  paths: readonly string[];
  globs: readonly string[];
}

/** How near a fact is to a task's paths. From `wide` up, it applies to one of them. */
export const Nearness = { cousin: 1, sibling: 2, wide: 3, within: 4, exact: 5 } as const;

const Key = { cites: 11, name: 12, childOf: 13, under: 14, mentions: 15 } as const;
/** Shared evenly by the globs that a task has to try, so that their order does not matter. */
const MATCHING_STEPS = 1_000_000;
const MIN_STEPS = 500;
const MAX_LAZY_CHARACTERS = 200;
const MAX_DEPTH = 16;
const MAX_NAMED = 100;
/** Folders that hold nearly everything, so that being in one says little. */
const catchAll = /^(?:src|lib|app|pkg|packages|source|internal|tests?)?$/;

interface GlobGroup {
  globs: readonly string[];
  compiled?: GlobSet;
  slots: Set<number>;
}

const tidy = (path: string) => (path === "." ? "" : path.replace(/^\.?\/|\/$/g, ""));
const withSlashes = (word: string) => (/\\[\w.-]+\.\w+$/.test(word) ? word.replaceAll("\\", "/") : word);
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end > 0 && folders.length < MAX_DEPTH; end = path.indexOf("/", end + 1))
    folders.push(path.slice(0, end));
  return folders;
}

/** "a/b/c" gives itself, "b/c" and "c". */
const endingsOf = (path: string) => [path, ...foldersAbove(path).map(({ length }) => path.slice(length + 1))];

function keysOf({ text, paths }: Located): Set<number> {
  const keys = new Set<number>();
  for (const named of [...pathsNamedIn(text), ...(text.match(/\b[A-Z][a-z]{1,12}file\b/g) ?? [])]) {
    // "index.ts" in a fact that cites one means that one, and not its namesakes.
    if (!paths.some((path) => `/${path}`.endsWith(`/${named}`))) keys.add(hash(named, Key.mentions));
  }
  for (const path of paths.map(tidy)) {
    keys.add(hash(path, Key.cites)).add(hash(parentOf(path), Key.childOf));
    keys.add(hash(nameOf(path), Key.name));
    for (const folder of foldersAbove(path)) keys.add(hash(folder, Key.under));
  }
  return keys;
}

/** The words of a task that look like paths or file names. */
export function pathsNamedIn(query: string): string[] {
  if (!/\/|\.\w/.test(query)) return [];
  const words = query.split(/[\s`'"<>(),;:#!?\u3000-\u9fff\uff00-\uffef]+/).filter((word) => word.length < 300);
  const named = words
    .map((word) => withSlashes(word.replace(/\.$/, "")))
    .filter((word) => /\w\/|\w\.[a-z]\w*$|^\.\w/i.test(word));
  return [...new Set(named.filter((word) => !word.startsWith("//")).map(tidy))].slice(0, MAX_NAMED);
}

export class PathIndex {
  readonly #postings = new Postings();
  /** By the folder that they start in, and then by the globs themselves: many facts have the same ones. */
  readonly #globs = new Map<string, Map<string, GlobGroup>>();
  readonly #citedBy: (slot: number) => readonly string[];

  constructor(citedBy: (slot: number) => readonly string[]) {
    this.#citedBy = citedBy;
  }

  add(slot: number, fact: Located): void {
    const { globs } = fact;
    for (const key of keysOf(fact)) this.#postings.add(key, slot);
    if (globs.length === 0) return;
    const key = globs.join("\0");
    // Globs compile on first use. Slow ones compile now, while indexing runs in slices, since one recall may try them
    // all.
    const compiled = key.length > MAX_LAZY_CHARACTERS || key.includes("{") ? new GlobSet(globs) : undefined;
    for (const root of rootsOf(globs)) {
      const groups = this.#globs.get(root) ?? new Map<string, GlobGroup>();
      const group = groups.get(key) ?? { globs, slots: new Set(), compiled };
      group.slots.add(slot);
      this.#globs.set(root, groups.set(key, group));
    }
  }

  delete(slot: number, fact: Located): void {
    const { globs } = fact;
    for (const key of keysOf(fact)) this.#postings.delete(key, slot);
    if (globs.length === 0) return;
    const key = globs.join("\0");
    for (const root of rootsOf(globs)) {
      const groups = this.#globs.get(root);
      const slots = groups?.get(key)?.slots;
      slots?.delete(slot);
      if (slots?.size === 0) groups?.delete(key);
      if (groups?.size === 0) this.#globs.delete(root);
    }
  }

  /** Whether some fact cites this file or folder, or something in it, or has a glob that starts there. */
  knows(path: string): boolean {
    return (
      this.#globs.has(path) || [Key.cites, Key.under].some((key) => this.#postings.get(hash(path, key)).length > 0)
    );
  }

  /** Writes each fact's nearness to the given paths, and to those that the task names, into its slot. */
  score(given: readonly string[], named: readonly string[], nearness: Uint8Array): void {
    const raise = (slots: Int32Array, level: number) => raiseTo(level, slots, nearness);
    const filed = (path: string, kind: number) => this.#postings.get(hash(path, kind));
    // "Node.js" and "user.name" are no reason to bring up every fact about `*.js`.
    const paths = [...new Set([...given.map(tidy), ...named.filter((path) => /^[^/]*\/.*\.\w/.test(path))])];
    for (const path of new Set([...paths, ...named])) {
      raise(filed(path, Key.cites), Nearness.exact);
      raise(filed(path, Key.under), catchAll.test(path) ? Nearness.wide : Nearness.within);
    }
    // A task may name a file by its last parts, or by its absolute path.
    for (const path of named) {
      const isMeant = (cited: string) => `/${cited}`.endsWith(`/${path}`) || path.endsWith(`/${cited}`);
      const namesakes = filed(nameOf(path), Key.name).filter((slot) => this.#citedBy(slot).some(isMeant));
      raise(namesakes, Nearness.within);
    }
    for (const folder of new Set([...paths, ...named].flatMap(foldersAbove))) {
      raise(filed(folder, Key.cites), catchAll.test(folder) ? Nearness.wide : Nearness.within);
      if (folder.includes("/")) raise(filed(folder, Key.under), Nearness.cousin);
    }
    for (const folder of new Set(paths.map(parentOf)))
      raise(filed(folder, Key.childOf), catchAll.test(folder) ? Nearness.cousin : Nearness.sibling);

    this.#matchGlobs(paths, (slots, root) => raise(slots, catchAll.test(root) ? Nearness.wide : Nearness.within));
  }

  /** Writes a level for each fact that applies to one of the files: the deeper the place that it is about, the higher. */
  scoreApplying(given: readonly string[], levels: Uint8Array): void {
    const files = given.map(tidy);
    const levelOf = (place: string) =>
      2 * (files.includes(place) ? MAX_DEPTH + 2 : foldersAbove(`${place}/`).length + 1);
    for (const place of new Set([...files, ...files.flatMap(foldersAbove)])) {
      const level = levelOf(place);
      raiseTo(level, this.#postings.get(hash(place, Key.cites)), levels);
      for (const ending of endingsOf(place)) raiseTo(level - 1, this.#postings.get(hash(ending, Key.mentions)), levels);
    }
    this.#matchGlobs(files, (slots, root) => raiseTo(levelOf(root), slots, levels));
  }

  #matchGlobs(paths: readonly string[], visit: (slots: Int32Array, root: string) => void): void {
    const roots = [...groupByFolder(paths, (folder) => this.#globs.has(folder))];
    const tried = roots.reduce((sum, [root]) => sum + (this.#globs.get(root)?.size ?? 0), 0);
    const steps = Math.max(MIN_STEPS, Math.floor(MATCHING_STEPS / tried));
    for (const [root, inside] of roots) {
      const joined = inside.join("\n");
      for (const group of this.#globs.get(root)?.values() ?? []) {
        group.compiled ??= new GlobSet(group.globs);
        if (group.compiled.matchesAny(inside, joined, { steps })) visit(Int32Array.from(group.slots), root);
      }
    }
  }
}

function raiseTo(level: number, slots: Int32Array, nearness: Uint8Array): void {
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index] as number;
    if ((nearness[slot] as number) < level) nearness[slot] = level;
  }
}

/** Each path is under every folder above it, and under itself. */
function groupByFolder(paths: readonly string[], isWanted: (folder: string) => boolean): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    for (const folder of ["", ...foldersAbove(path), path].filter(isWanted)) {
      const group = groups.get(folder);
      if (group) group.push(path);
      else groups.set(folder, [path]);
    }
  }
  return groups;
}

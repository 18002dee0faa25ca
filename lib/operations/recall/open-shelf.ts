import { batched } from "../../base/batched.ts";
import { inSlices, type Work } from "../../base/work.ts";
import type { Holder, IndexRow } from "../../db/hot-queries.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { type Opened, Shelf, type Shelved } from "./shelf.ts";

const BATCH_SIZE = 1000;
/** Citations are most of a fact's size. Past this many facts, they are read when they are needed. */
const KEPT_WITH_CITATIONS = 20_000;
/** What an empty shelf costs, counted in memories. */
const SHELF_OVERHEAD = 20;

const keyOf = ({ scope, id }: Holder) => `${scope} ${id}`;

export function shelfOfFacts(context: Context, { id, factsVersion, removedIn }: Repository): Promise<Shelf> {
  return openShelf(context, { scope: "repository", id }, factsVersion, removedIn);
}

export function shelfOfPreferences(
  context: Context,
  person: { id: bigint; preferencesVersion: number },
): Promise<Shelf> {
  return openShelf(context, { scope: "user", id: person.id }, person.preferencesVersion, person.preferencesVersion);
}

/** The versions come from the request's own reading of the database, so no server answers with what another has deleted. */
async function openShelf(context: Context, holder: Holder, version: number, removedIn: number): Promise<Shelf> {
  const key = keyOf(holder);
  const known = context.shelves.get(key, { updateAgeOnGet: true });
  if (known && known.version >= version) return known;
  return context.oneAtATime(`shelf ${key}`, async () => {
    const shelf = context.shelves.get(key) ?? new Shelf();
    if (shelf.version >= version) return shelf;
    if (shelf.index.size > 0 && removedIn > shelf.version) {
      await inSlices(removeOthers(shelf, new Set(await context.hot.memoryIds(holder))));
    }
    for (let after: { changedIn: number; id?: string } | undefined = { changedIn: shelf.version }; after; ) {
      const rows = await context.hot.changedMemories(holder, after, BATCH_SIZE, shelf.index.size < KEPT_WITH_CITATIONS);
      await inSlices(putAll(shelf, rows));
      after = rows[BATCH_SIZE - 1];
    }
    keep(context, holder, shelf, version);
    return shelf;
  });
}

function keep(context: Context, holder: Holder, shelf: Shelf, version: number): void {
  shelf.version = version;
  // Set anew, since its size is only read then.
  context.shelves.delete(keyOf(holder));
  context.shelves.set(keyOf(holder), shelf, { size: shelf.index.size + SHELF_OVERHEAD });
}

function* putAll(shelf: Shelf, rows: IndexRow[]): Work<void> {
  for (const row of rows) {
    shelf.put(row);
    yield;
  }
}

function* removeOthers(shelf: Shelf, kept: Set<string>): Work<void> {
  for (const { id } of [...shelf.index.values()].filter(({ id }) => !kept.has(id))) {
    shelf.remove(id);
    yield;
  }
}

/** Saves the next request from reading back a row that this process has just written, if nothing came in between. */
export async function shelveNew(context: Context, holder: Holder, row: IndexRow): Promise<void> {
  const isNext = () => context.shelves.peek(keyOf(holder))?.version === row.changedIn - 1;
  if (!isNext()) return;
  await context.oneAtATime(`shelf ${keyOf(holder)}`, async () => {
    const shelf = context.shelves.peek(keyOf(holder));
    if (!shelf || !isNext()) return;
    shelf.put(row);
    keep(context, holder, shelf, row.changedIn);
  });
}

/** Takes deleted memories out of this process at once. Other servers find out at their next request. */
export function unshelve(context: Context, holder: Holder, deleted: { id: string }[]): void {
  const shelf = context.shelves.peek(keyOf(holder));
  for (const { id } of deleted) shelf?.remove(id);
}

/** Gives memories their citations and their author. Null for one that has been deleted this moment. */
export function opener(context: Context, shelf: Shelf): (item: Shelved) => Promise<Opened | null> {
  const readCitations = batched(async (ids: string[]) => {
    return new Map((await context.hot.citations(ids)).map(({ id, citations }) => [id, citations]));
  });
  async function open(item: Shelved): Promise<Opened | null> {
    const json = item.row.citations ?? (await readCitations(item.id));
    if (!json) return null;
    const memory = { ...item.row, watchKeys: [], pendingEdit: null, citations: JSON.parse(json), author: null };
    const opened = { item, memory, verifications: new Map() };
    if (shelf.index.get(item.id) === item) shelf.opened.set(item.id, opened);
    return opened;
  }
  return async (item) => {
    const known = shelf.opened.get(item.id);
    const opened = known?.item === item ? known : await open(item);
    // A login can change without the memory changing.
    if (opened) opened.memory.author = await authorOf(context, item.row.authorId);
    return opened;
  };
}

function authorOf(context: Context, id: bigint | null) {
  if (id === null) return null;
  return context.recent(`author ${id}`, async () =>
    context.db.user.findUnique({ where: { id }, select: { login: true } }),
  );
}

import { createApi } from "../client/api.ts";
import { pagesOf } from "../client/paginate.ts";
import { findPlace, readFirstKnown, repositoryRoute, sourcesOf } from "../client/place.ts";
import { readConnection } from "../client/settings.ts";
import type { MemoryState, MemoryView } from "../domain/memory.ts";
import { describeMemory } from "./describe-memory.ts";
import { type MemoryOptions, printNotice, printResult } from "./output.ts";

/** Works while memory is off, so that people can always see what is stored. */
export async function list(options: MemoryOptions & { me?: boolean; state: MemoryState }): Promise<void> {
  const api = createApi(readConnection());
  async function readAll(route: string): Promise<MemoryView[]> {
    const all: MemoryView[] = [];
    for await (const page of pagesOf<MemoryView>(api, route, { state: options.state })) all.push(...page);
    return all;
  }
  const readFacts = (repository: string) => readAll(`${repositoryRoute(repository)}/facts`);
  const items = options.me
    ? await readAll("/user/preferences")
    : await readFirstKnown(sourcesOf(await findPlace(process.cwd()), options.repo), readFacts);
  const lines = items.map((memory) => describeMemory(memory));
  printResult(options, { items, nextCursor: null }, lines);
  if (items.length === 0 && options.output !== "json") printNotice("There are none.");
}

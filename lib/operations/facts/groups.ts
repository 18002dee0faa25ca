import { inSlices, type Work } from "../../base/work.ts";
import { type Actor, requireAdminScope, requirePerson } from "../../domain/access.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { settleRequest } from "../../domain/requests.ts";
import { isBorneOut, MAX_CONTRADICTORS } from "../../search/select.ts";
import { compareStatements } from "../../similarity/compare.ts";
import { audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { castVote } from "../memories/cast-vote.ts";
import type { CachedMemory, MemoryCache } from "../memories/memory-cache.ts";
import { recordActivity } from "../memories/record-activity.ts";
import { linkReplaced } from "../memories/replacements.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { revisionAt } from "../repositories/resolve-ref.ts";
import { requireFact, voterIn } from "./fact.ts";
import { recallViewOfFacts } from "./recall-view.ts";
import { writeFacts } from "./write-facts.ts";

const SHOWN_GROUPS = 10;
const MAX_TWINS = 10;
/** The time budget for one page view. A large repository is compared over several views, newest facts first. */
const COMPARING_MS = 1000;

export interface Group {
  relation: "rewording" | "contradiction";
  /** Most useful first, with their verdicts on the default branch. */
  facts: MemoryView[];
}

/** Active facts that say the same in other words, or that contradict each other. */
export async function listGroups(context: Context, actor: Actor, key: RepositoryKey) {
  const access = await openRepository(context, actor, key, "browse");
  const recallView = await recallViewOfFacts(context, access, await revisionAt(context, access.repository));
  await inSlices(compareNewcomers(recallView.cache, performance.now() + COMPARING_MS));
  const found = await inSlices(
    groupsOn(recallView.cache, (item) => recallView.holds(item) && item.row.state === "active"),
  );
  const groups: Group[] = [];
  let total = found.length;
  for (const { relation, items } of found) {
    if (groups.length === SHOWN_GROUPS) break;
    const examined = (await Promise.all(items.map(recallView.examine))).filter((each) => each !== null);
    const allHold = examined.every(({ memory, verification }) => isBorneOut(memory, { ...memory, ...verification }));
    // Each value stands in the code that its fact cites, so they are about different things.
    if (relation === "contradiction" && allHold) total--;
    else groups.push({ relation, facts: await Promise.all(examined.map((each) => each.view({}))) });
  }
  return { groups, total, uncompared: recallView.cache.uncompared.size };
}

function* compareNewcomers(cache: MemoryCache, deadline: number): Work<void> {
  for (const id of [...cache.uncompared].reverse()) {
    if (performance.now() > deadline) return;
    const item = cache.index.get(id);
    const similar = item ? cache.index.similarTo(item, (other) => other.id !== id, MAX_TWINS) : [];
    const twins = similar.filter(({ relation }) => relation !== "related").map((twin) => twin.item.id);
    if (twins.length > 0) cache.twins.set(id, twins);
    else cache.twins.delete(id);
    cache.uncompared.delete(id);
    yield;
  }
}

/** Contradictions first. Each fact is in one group at most, and relates directly to that group's first fact. */
function* groupsOn(
  cache: MemoryCache,
  isActive: (item: CachedMemory) => boolean,
): Work<{ relation: Group["relation"]; items: CachedMemory[] }[]> {
  const neighbours = new Map<CachedMemory, Set<CachedMemory>>();
  for (const [id, twins] of [...cache.twins]) {
    for (const twin of twins) {
      const a = cache.index.get(id);
      const b = cache.index.get(twin);
      if (!a || !b || !isActive(a) || !isActive(b)) continue;
      if ((a.row.earlierWordingOf ?? a.id) === (b.row.earlierWordingOf ?? b.id)) continue;
      neighbours.set(a, (neighbours.get(a) ?? new Set<CachedMemory>()).add(b));
      neighbours.set(b, (neighbours.get(b) ?? new Set<CachedMemory>()).add(a));
    }
    yield;
  }
  const byUsefulness = (a: CachedMemory, b: CachedMemory) => b.usefulness - a.usefulness || (a.id < b.id ? -1 : 1);
  const groups = [] as { relation: Group["relation"]; items: CachedMemory[] }[];
  const grouped = new Set<CachedMemory>();
  for (const relation of ["contradiction", "rewording"] as const) {
    for (const first of [...neighbours.keys()].sort(byUsefulness)) {
      yield;
      if (grouped.has(first)) continue;
      const related = [...(neighbours.get(first) ?? [])].filter(
        (other) => compareStatements(first, other) === relation,
      );
      const others = related.filter((other) => !grouped.has(other));
      if (others.length === 0 || (relation === "contradiction" && related.length > MAX_CONTRADICTORS)) continue;
      const items = [first, ...others].sort(byUsefulness);
      for (const item of items) grouped.add(item);
      groups.push({ relation, items });
    }
  }
  return groups;
}

/** Merges rewordings or settles a contradiction: the one that is kept is upvoted, and replaces the others. */
export async function settleGroup(context: Context, actor: Actor, key: RepositoryKey, input: unknown): Promise<void> {
  const access = await openRepository(context, actor, key, "change");
  requirePerson(actor, "merge facts");
  requireAdminScope(actor, "merge facts");
  const { repository } = access;
  const { keep, replaces } = parseRequest(settleRequest, input);
  await requireFact(context, repository, keep);
  await writeFacts(context, repository.id, async ({ tx, holder, recheck }) => {
    await linkReplaced(context, tx, holder, keep, replaces);
    const kept = await castVote(context, tx, keep, voterIn(access), "implied");
    const details = { fields: ["replaces"] };
    const place = placeOfRepository(repository);
    await audit(context, tx, actor, { action: "memory.edited", targets: [keep], details, place });
    await recordActivity(context, tx, kept, { cause: "replacing", by: actor.login, count: replaces.length });
    await recheck([kept]);
  });
}

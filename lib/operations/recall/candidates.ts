import type { Actor } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Candidate, Candidates } from "../../domain/recall.ts";
import { composeRecallText } from "../../domain/recall-text.ts";
import { type RecallRequest, recallRequest } from "../../domain/requests.ts";
import { addsNothing, type Relations } from "../../search/select.ts";
import type { Context } from "../context.ts";
import { presentFact } from "../facts/present-fact.ts";
import { withAnchors } from "../facts/with-anchors.ts";
import { type CachedMemory, isInUse, type MemoryCache } from "../memories/memory-cache.ts";
import { opener, withFactCache } from "../memories/open-cache.ts";
import type { Access } from "../repositories/open-repository.ts";
import { fullName } from "../repositories/repository.ts";
import { alreadyLoaded } from "./already-loaded.ts";
import { beginRecall } from "./recall.ts";

/** Extra candidates, since the client's working tree may withhold some that the default branch does not. */
const SPARE = 10;
const MAX_WITHHELD = 100;
const MAX_CONTRADICTORS = 10;

/** The best facts for a task whatever their verdict, for a client that verifies them against its own working tree. */
export async function recallCandidates(context: Context, actor: Actor, input: unknown): Promise<Candidates> {
  const request = parseRequest(recallRequest, input);
  const { access, status, preferences, notes, sensitivePaths } = await beginRecall(context, actor, request);
  const { facts, omitted } = access
    ? await withFactCache(context, access.repository, request, (cache) => gather(context, access, request, cache))
    : { facts: [], omitted: 0 };
  const header = { repository: null, commit: null, available: preferences.available, maxChars: request.maxChars };
  return {
    repository: access && fullName(access.repository),
    commit: access?.repository.verifiedCommit ?? null,
    facts,
    preferences: preferences.memories,
    omitted: omitted + preferences.available - preferences.memories.length,
    text: composeRecallText(header, { facts: [], preferences: preferences.memories }).text,
    status,
    ...(notes && { notes }),
    sensitivePaths,
  };
}

async function gather(context: Context, access: Access, request: RecallRequest, cache: MemoryCache) {
  const now = context.clock.now().getTime();
  const inUse = (item: CachedMemory) => isInUse(item, now);
  const isLoaded = alreadyLoaded(request.loadedFiles);
  const { ranked, targeted, count, countLasting } = cache.index.rank(request, (item) => inUse(item) && !isLoaded(item));
  const open = opener(context, cache);
  const given = cache.withShortIds(request.exclude);
  // By the stored verdicts, since the client is not sent what it has already.
  const relations: Relations<CachedMemory> = {
    given,
    replacementsOf: (item) => cache.replacementsOf(item),
    contradictorsOf: (item) => cache.index.contradictorsOf(item).filter(inUse),
    async judge(item) {
      const { verification: verdict, withheld, placements } = item.row;
      const citations = (await open(item))?.memory.citations ?? [];
      return { verdict, withheld: !given.includes(item) && (withheld || !inUse(item)), citations, placements };
    },
  };
  let repeats = 0;
  const scores = new Map<CachedMemory, number | null>();
  const room = { likely: Math.ceil(1.5 * request.limit) + SPARE, withheld: MAX_WITHHELD };
  for (let next = ranked.next(); !next.done && room.likely > 0; next = ranked.next()) {
    const { item } = next.value;
    // An exact score would give away the number of votes.
    const score = targeted ? Number(next.value.score.toPrecision(2)) : 1 / (scores.size + 1);
    if (given.length > 0 && (await addsNothing(relations, item))) repeats += Number(item.likely);
    else if (room[item.likely ? "likely" : "withheld"]-- > 0) scores.set(item, score);
  }
  const available = request.loadedFiles ? count(({ likely }) => likely) : countLasting(now);
  const omitted = available - repeats - [...scores.keys()].filter(({ likely }) => likely).length;

  /** A replacement that is not in use is skipped, and its own replacements count instead. */
  const replacementsOf = (item: CachedMemory, visited = new Set([item])): CachedMemory[] =>
    cache.replacementsOf(item).flatMap((replacement) => {
      if (visited.has(replacement)) return [];
      return inUse(replacement) ? replacement : replacementsOf(replacement, visited.add(replacement));
    });
  const isNew = (item: CachedMemory) => !given.includes(item);
  const relatives = new Map<CachedMemory, Pick<Candidate, "replacedBy" | "contradictedBy">>();
  // What is added to the map on the way is visited too.
  for (const item of scores.keys()) {
    const replacements = replacementsOf(item).filter(isNew);
    const contradictors = relations.contradictorsOf(item).filter(isNew).slice(0, MAX_CONTRADICTORS);
    for (const other of [...replacements, ...contradictors]) if (!scores.has(other)) scores.set(other, null);
    relatives.set(item, {
      replacedBy: replacements.map(({ id }) => id),
      contradictedBy: contradictors.map(({ id }) => id),
    });
  }

  const facts = await Promise.all(
    [...scores].map(async ([item, score]) => {
      const memory = (await open(item))?.memory;
      if (!memory || memory.citations.length !== memory.placements.length) return [];
      const view = await presentFact(context, access, memory, {
        verdict: memory.verification,
        placements: memory.placements,
      });
      const candidate = withAnchors(view, memory, access);
      return candidate ? { ...candidate, score, ...relatives.get(item) } : [];
    }),
  );
  return { facts: facts.flat(), omitted };
}

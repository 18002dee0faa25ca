import type { Actor } from "../../domain/access.ts";
import type { MemoryView } from "../../domain/memory.ts";
import { isCurrent } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Recollection } from "../../domain/recall.ts";
import { composeRecallText } from "../../domain/recall-text.ts";
import { type RecallRequest, recallRequest } from "../../domain/requests.ts";
import { deliveredBy } from "../../domain/usage.ts";
import { selectMemories } from "../../search/select.ts";
import { asRecalled } from "../../search/verify-candidates.ts";
import type { Context } from "../context.ts";
import { recallViewOfFacts } from "../facts/recall-view.ts";
import type { CachedMemory } from "../memories/memory-cache.ts";
import { withFactCache } from "../memories/open-cache.ts";
import type { Examined, RecallView } from "../memories/recall-view.ts";
import { briefNotes } from "../notes/brief-notes.ts";
import { recallViewOfPreferences } from "../preferences/recall-view.ts";
import { policyFor } from "../repositories/get-status.ts";
import { openRepository } from "../repositories/open-repository.ts";
import { fullName } from "../repositories/repository.ts";
import { revisionAt } from "../repositories/resolve-ref.ts";
import { alreadyLoaded } from "./already-loaded.ts";

/** More preferences than any character budget is likely to hold. */
const MAX_PREFERENCES = 200;

interface Found {
  memories: MemoryView[];
  /** The number of recallable memories, including those past the limit. */
  available: number;
  withheld: number;
}

const nothing: Found = { memories: [], available: 0, withheld: 0 };

export async function recall(context: Context, actor: Actor, input: unknown): Promise<Recollection> {
  const { countDeliveries, ...recollection } = await draftRecall(context, actor, input);
  countDeliveries();
  return recollection;
}

/** A recall that the caller may discard, and that counts as delivered only once it says so. */
export async function draftRecall(context: Context, actor: Actor, input: unknown) {
  const request = parseRequest(recallRequest, input);
  const { access, status, preferences, notes } = await beginRecall(context, actor, request);
  const revision = access && (await revisionAt(context, access.repository, request.ref));
  const facts =
    access && revision
      ? await withFactCache(context, access.repository, request, async (cache) =>
          find(await recallViewOfFacts(context, access, revision, cache), request, request.limit),
        )
      : nothing;
  const header = {
    repository: access && fullName(access.repository),
    commit: revision?.commit ?? null,
    available: facts.available + preferences.available,
    maxChars: request.maxChars,
  };
  const recalled = composeRecallText(header, { facts: facts.memories, preferences: preferences.memories });
  const { withheld } = facts;
  const recollection: Recollection = { commit: header.commit, ...recalled, withheld, status, ...(notes && { notes }) };
  const recipient = { repositoryId: access?.repository.id, userId: actor.userId, client: request.client };
  const countDeliveries = () => {
    if (!request.selfReported && !request.uncounted)
      context.usage.addDeliveries(recipient, deliveredBy(request, recollection));
  };
  return { ...recollection, countDeliveries };
}

/** Authorizes, and finds the preferences, which come whatever the task. `access` is null unless facts may be recalled. */
export async function beginRecall(context: Context, actor: Actor, request: RecallRequest) {
  const access = request.repository ? await openRepository(context, actor, request.repository, "recall") : null;
  const { status, sponsored } = await policyFor(context, actor, access?.repository ?? null, request.surface);
  if (access && !request.uncounted) context.usage.add(access.repository.id, "recalls");
  // The start gives preferences and notes, so the later moments need not.
  const isPersonal = request.moment === undefined || request.moment === "start";
  const recallView =
    isPersonal && sponsored && (await recallViewOfPreferences(context, sponsored.person, sponsored.owner));
  const location = { repositoryId: access?.repository.id, session: request.session };
  return {
    notes:
      request.notes && isPersonal && sponsored
        ? await briefNotes(
            context,
            { ...location, userId: sponsored.person.id, owner: sponsored.owner },
            sponsored.person.notesVersion,
          )
        : undefined,
    access: status.facts.allowed ? access : null,
    // Whatever the policy, since a client screens what it imports by them too.
    sensitivePaths: access?.repository.account.sensitivePaths ?? [],
    status,
    preferences: recallView ? await find(recallView, { exclude: request.exclude }, MAX_PREFERENCES) : nothing,
  };
}

async function find(
  recallView: RecallView,
  task: Pick<RecallRequest, "query" | "terms" | "paths" | "loadedFiles" | "diffs" | "moment" | "exclude">,
  limit: number,
): Promise<Found> {
  const { index } = recallView.cache;
  const isLoaded = alreadyLoaded(task.loadedFiles);
  const isStale = (item: CachedMemory) =>
    item.row.verification === "stale" && isCurrent(item.row) && recallView.holds(item);
  const ranking = index.rank(task, (item) => (recallView.mayRecall(item) || isStale(item)) && !isLoaded(item));
  let withheld = 0;
  /** Facts that are known to be stale are ranked only to be counted. */
  function* recallable() {
    for (let next = ranking.ranked.next(); !next.done; next = ranking.ranked.next()) {
      if (recallView.mayRecall(next.value.item)) yield next.value;
      else withheld++;
    }
  }
  const examined = new Map<CachedMemory, Examined>();
  const { chosen, read, passedOver } = await selectMemories<CachedMemory>(
    {
      given: recallView.cache.withShortIds(task.exclude),
      ranked: recallable(),
      targeted: ranking.targeted,
      topicOf: (item) => index.topicOf(item),
      replacementsOf: (item) => recallView.cache.replacementsOf(item),
      contradictorsOf: (item) => index.contradictorsOf(item).filter(recallView.mayRecall),
      async judge(item) {
        const found = await recallView.examine(item);
        if (!found) return { verdict: "unknown", withheld: true, citations: [] };
        examined.set(item, found);
        const { citations, earlierWordingOf } = found.memory;
        const isEarlierWording = earlierWordingOf !== null;
        const { verdict, placements } = found.verification;
        return { verdict, placements, withheld: found.withheld, citations, isEarlierWording };
      },
    },
    limit,
  );
  // A loaded rule may have been chosen as another fact's replacement.
  const wanted = chosen.filter(({ item }) => !isLoaded(item));
  const memories = await Promise.all(
    wanted.map(async ({ item, contested }) => asRecalled(await (examined.get(item) as Examined).view(task), contested)),
  );
  const likely = task.loadedFiles ? ranking.count((item) => item.likely) : recallView.countLikely(ranking);
  const unseen = likely - [...read].filter((item) => item.likely).length;
  withheld += [...read].filter(
    (item) => isCurrent(item.row) && examined.get(item)?.verification.verdict === "stale",
  ).length;
  return { memories, available: memories.length + passedOver + unseen, withheld: Math.min(withheld, limit) };
}

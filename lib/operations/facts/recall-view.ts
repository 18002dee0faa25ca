import { diffToRecall } from "../../citations/packet.ts";
import { verifyFact } from "../../citations/verify.ts";
import { isWithheld, type Verification } from "../../domain/citation.ts";
import { isAskedInRecall } from "../../domain/memory.ts";
import type { Context } from "../context.ts";
import { isInUse, type MemoryCache, type Opened } from "../memories/memory-cache.ts";
import { opener, openFactCache } from "../memories/open-cache.ts";
import type { RecallView } from "../memories/recall-view.ts";
import type { Access } from "../repositories/open-repository.ts";
import { isVerifiedAt } from "../repositories/repository.ts";
import { type Revision, readerOf } from "../repositories/resolve-ref.ts";
import { lastKnownPlaces, presentFact } from "./present-fact.ts";

const COMMITS_REMEMBERED = 4;

export async function recallViewOfFacts(
  context: Context,
  access: Access,
  revision: Revision,
  loaded?: MemoryCache,
): Promise<RecallView> {
  const { repository } = access;
  const cache = loaded ?? (await openFactCache(context, repository));
  const open = opener(context, cache);
  const reader = readerOf(context, repository);
  const now = context.clock.now().getTime();
  const { commit, unreadable } = revision;
  const verdictsAreOfCommit = isVerifiedAt(repository, commit) && cache.version === repository.factsVersion;

  async function verify({ memory, verifications }: Opened): Promise<Verification> {
    if (unreadable) return lastKnownPlaces(memory);
    const known = verifications.get(commit);
    if (known) return known;
    const { findings: _findings, doubts: _doubts, ...verification } = await verifyFact(reader, memory, commit);
    if (verifications.size >= COMMITS_REMEMBERED) verifications.clear();
    if (verification.verdict !== "unknown") verifications.set(commit, verification);
    return verification;
  }

  return {
    cache,
    holds: ({ expiresAt }) => expiresAt > now,
    mayRecall: (item) =>
      isInUse(item, now) && (item.likely || !verdictsAreOfCommit || !item.row.withheld || item.row.verdictDue),
    countLikely: ({ countLasting }) => countLasting(now),
    async examine(item) {
      const opened = await open(item);
      if (!opened) return null;
      const { memory } = opened;
      const verification = await verify(opened);
      const withheld = !isInUse(item, now) || isWithheld(verification.verdict, memory.withheld);
      const view = async ({ diffs }: { diffs?: boolean }) => {
        const presented = await presentFact(context, access, memory, verification);
        if (!diffs || !commit || !isAskedInRecall(presented)) return presented;
        const examination = await verifyFact(reader, memory, commit);
        return {
          ...presented,
          diff: await diffToRecall({ reader, commit }, examination, repository.account.sensitivePaths),
        };
      };
      return { memory, verification, withheld, view };
    },
  };
}

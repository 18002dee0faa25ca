import { verifyFact } from "../../citations/verify.ts";
import type { BillingEntity } from "../../domain/billing.ts";
import { nameOf } from "../../domain/billing.ts";
import { isWithheld, type Verification } from "../../domain/citation.ts";
import type { MemoryView } from "../../domain/memory.ts";
import type { Ranking } from "../../search/memory-index.ts";
import type { Context } from "../context.ts";
import { lastKnownPlaces, presentFact } from "../facts/present-fact.ts";
import type { MemoryRow } from "../memories/memory-row.ts";
import { presentPreference } from "../preferences/preference.ts";
import type { Access } from "../repositories/open-repository.ts";
import { type Revision, readerOf } from "../repositories/resolve-ref.ts";
import { opener, shelfOfFacts, shelfOfPreferences } from "./open-shelf.ts";
import { isInUse, type Opened, type Shelf, type Shelved } from "./shelf.ts";

const COMMITS_REMEMBERED = 4;

export interface Examined {
  memory: MemoryRow;
  verification: Verification;
  withheld: boolean;
  view(): Promise<MemoryView> | MemoryView;
}

/** A shelf as one request sees it: for one viewer, at one moment and, for facts, at one commit. */
export interface Desk {
  shelf: Shelf;
  /** It has not expired, and a preference is of the right entity. */
  holds(item: Shelved): boolean;
  /** False only where it is certain that the memory is not recalled here. */
  mayRecall(item: Shelved): boolean;
  countLikely(ranking: Ranking<Shelved>): number;
  /** Null for one that has been deleted this moment. */
  examine(item: Shelved): Promise<Examined | null>;
}

export async function deskOfFacts(context: Context, access: Access, revision: Revision): Promise<Desk> {
  const { repository } = access;
  const shelf = await shelfOfFacts(context, repository);
  const [open, reader, now] = [opener(context, shelf), readerOf(context, repository), context.clock.now().getTime()];
  const { commit, unreadable } = revision;
  const verdictsAreOfCommit =
    commit !== null && commit === repository.verifiedCommit && shelf.version === repository.factsVersion;

  async function verify({ memory, verifications }: Opened): Promise<Verification> {
    if (unreadable) return lastKnownPlaces(memory);
    const known = verifications.get(commit);
    if (known) return known;
    const { verdict, placements } = await verifyFact(reader, memory, commit);
    if (verifications.size >= COMMITS_REMEMBERED) verifications.clear();
    if (verdict !== "unknown") verifications.set(commit, { verdict, placements });
    return { verdict, placements };
  }

  return {
    shelf,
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
      return { memory, verification, withheld, view: () => presentFact(context, access, memory, verification) };
    },
  };
}

export async function deskOfPreferences(
  context: Context,
  person: { id: bigint; preferencesVersion: number },
  owner: BillingEntity,
): Promise<Desk> {
  const shelf = await shelfOfPreferences(context, person);
  const [open, now] = [opener(context, shelf), context.clock.now().getTime()];
  const holds = ({ row, expiresAt }: Shelved) =>
    expiresAt > now && row.billingType === owner.type && row.billingId === owner.id;
  const mayRecall = (item: Shelved) => holds(item) && isInUse(item, now);
  return {
    shelf,
    holds,
    mayRecall,
    countLikely: ({ count }) => count(({ likely }) => likely),
    async examine(item) {
      const memory = (await open(item))?.memory;
      if (!memory) return null;
      const view = () => presentPreference(context, memory, nameOf(owner));
      return { memory, verification: { verdict: "unanchored", placements: [] }, withheld: !mayRecall(item), view };
    },
  };
}

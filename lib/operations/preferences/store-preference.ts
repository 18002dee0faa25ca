import { randomUUID } from "node:crypto";
import type { Tx } from "../../db/database.ts";
import type { Prisma } from "../../db/generated/client.ts";
import { unlinkReplaced } from "../../db/replacement-queries.ts";
import type { Actor } from "../../domain/access.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { limits, preferencesFull } from "../../domain/limits.ts";
import type { StoreAnswer } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { preferenceRequest, type StoreRequest } from "../../domain/requests.ts";
import { correctsCase, defaultSubject, statementKey } from "../../domain/statement.ts";
import { audit } from "../accounts/audit.ts";
import { requireBillingEntity } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { castVote, firstVote } from "../memories/cast-vote.ts";
import { editOf, proposalColumns, proposedVersion } from "../memories/edits.ts";
import { type InSameTransaction, type MemoryRow, type Stored, withAuthor } from "../memories/memory-row.ts";
import { linkReplaced, newlyReplaced, requireReplaceable } from "../memories/replacements.ts";
import { withFullReplaces } from "../memories/short-ids.ts";
import { similarTo } from "../memories/similar.ts";
import { unexpired } from "../repositories/open-scope.ts";
import {
  type Author,
  openAsAuthor,
  placeOfPreference,
  requirePreference,
  viewPreference,
  voterFor,
  waitsForApproval,
  writePreferences,
} from "./preference.ts";
import { distinctQuotes, originsOf, quotesOf, type Said } from "./quotes.ts";
import { recallViewOfPreferences } from "./recall-view.ts";

export async function storePreference(context: Context, actor: Actor, input: unknown): Promise<StoreAnswer> {
  const author = await openAsAuthor(context, actor);
  const request = await withFullReplaces(context, actor, parseRequest(preferenceRequest, input));
  guardMemory(request);
  const said = { quotes: quotesOf(context, request.citations), origins: await originsOf(context, request) };
  const owner = requireBillingEntity(context, author.standing);
  const recallView = await recallViewOfPreferences(context, author.standing.person, owner);
  const { outcome, memory } = await savePreference(context, author, request, said);
  return { outcome, memory: await viewPreference(context, memory), similar: await similarTo(recallView, memory) };
}

/** Creates the preference, or reinforces the one of the same entity that says the same. The request has passed the guard. */
export function savePreference(
  context: Context,
  author: Author,
  request: StoreRequest,
  said: Said,
  inSameTransaction?: InSameTransaction<Stored>,
): Promise<Stored> {
  const { actor, standing } = author;
  const owner = requireBillingEntity(context, standing);
  const identity = {
    scope: "user",
    authorId: actor.userId,
    billingType: owner.type,
    billingId: owner.id,
    statementKey: statementKey(request.fact, request.paths ?? []),
  } as const;

  async function create(tx: Tx): Promise<MemoryRow> {
    const count = await tx.memory.count({ where: { scope: "user", authorId: actor.userId, ...unexpired(context) } });
    if (count >= limits.preferencesPerPerson) throw preferencesFull();
    const id = randomUUID();
    const created = await tx.memory.create({
      data: {
        ...identity,
        ...firstVote(context, voterFor(actor)),
        id,
        state: request.suggested || waitsForApproval(author) ? "suggested" : "active",
        ...freshColumns(request, said),
        globs: request.paths ?? [],
        placements: [],
        verification: "unanchored",
        withheld: false,
      },
      include: withAuthor,
    });
    const place = await placeOfPreference(tx, created);
    await audit(context, tx, actor, { action: "memory.created", targets: [id], details: { scope: "user" }, place });
    if (!request.replaces) return created as MemoryRow;
    await linkReplaced(context, tx, { scope: "user", id: actor.userId }, id, request.replaces);
    return requirePreference(context, tx, actor, id);
  }

  return writePreferences(context, actor.userId, async (tx) => {
    const known = await tx.memory.findFirst({ where: { ...identity, ...unexpired(context) }, include: withAuthor });
    const memory = await (known
      ? repeatPreference(context, tx, author, known as MemoryRow, request, said)
      : create(tx));
    const stored: Stored = { outcome: known ? "reinforced" : "created", memory };
    await inSameTransaction?.(tx, stored);
    return stored;
  });
}

/** An upvote after which the preference is recalled, or waits for approval, as if it were new. Runs under the person's lock. */
async function repeatPreference(
  context: Context,
  tx: Tx,
  author: Author,
  known: MemoryRow,
  request: StoreRequest,
  said: Said,
): Promise<MemoryRow> {
  const { actor } = author;
  const { id } = known;
  const holder = { scope: "user", id: actor.userId } as const;
  const update = (data: Prisma.MemoryUpdateInput) =>
    tx.memory.update({ where: { id }, data: { ...data, version: { increment: 1 } }, select: { id: true } });
  const waits = waitsForApproval(author) || request.suggested;
  const wanted = [request.replaces ?? [], await replacementsOf(context, tx, known)].flat();

  if (waits && (known.state === "active" || known.state === "superseded" || known.pendingEdit)) {
    // It stays as it was approved. Coming back, or replacing another, is an edit.
    const base = proposedVersion(known);
    const added = newlyReplaced(base, wanted);
    await requireReplaceable(context, tx, holder, added);
    const replaces = added.length > 0 ? [...base.replacesIds, ...added] : undefined;
    if (replaces || known.state !== "active") await update(proposalColumns(known, editOf(actor, { replaces })));
    return castVote(context, tx, id, voterFor(actor), "implied");
  }

  // Words that nobody approved, or that hold a secret, must not come in with the repeat.
  const startsAfresh = known.stateBeforeSecret !== null || (known.state === "suggested" && !waits);
  await update({
    ...(startsAfresh ? freshColumns(request, said) : mergedColumns(known, request, said)),
    ...(waits ? { state: "suggested", edits: { increment: 1 } } : { state: "active", restatedAt: context.clock.now() }),
  });
  if (!waits) await unlinkReplaced(tx, holder, id);
  if (wanted.length > 0) await linkReplaced(context, tx, holder, id, wanted);
  if (!waits && known.state !== "active") {
    const place = await placeOfPreference(tx, known);
    await audit(context, tx, actor, { action: "memory.approved", targets: [id], details: { scope: "user" }, place });
  }
  return castVote(context, tx, id, voterFor(actor), "implied");
}

/** The preferences that took this one's place, directly or in turn. The person's latest word replaces them. */
async function replacementsOf(context: Context, tx: Tx, { id, authorId, state }: MemoryRow): Promise<string[]> {
  if (state !== "superseded") return [];
  const replacing = await tx.memory.findMany({
    where: {
      scope: "user",
      authorId,
      state: { not: "suggested" },
      replacesIds: { isEmpty: false },
      ...unexpired(context),
    },
    select: { id: true, replacesIds: true },
  });
  const chain = new Set([id]);
  // One that merges several preferences says more than this one, so it stays.
  for (const link of chain)
    for (const other of replacing) if (other.replacesIds.every((replaced) => replaced === link)) chain.add(other.id);
  return [...chain].slice(1);
}

function mergedColumns(known: MemoryRow, request: StoreRequest, { quotes, origins }: Said) {
  return {
    ...(correctsCase(known.text, request.fact) && { text: request.fact }),
    citations: distinctQuotes([...known.citations, ...quotes]).slice(0, limits.citations),
    origins: [...new Set([...known.origins, ...origins])],
  };
}

function freshColumns(request: StoreRequest, { quotes, origins }: Said) {
  return {
    text: request.fact,
    subject: request.subject || defaultSubject(undefined),
    reason: request.reason ?? "",
    citations: quotes,
    origins,
    replacesIds: [],
    sourceAgent: request.source?.agent ?? null,
    sourceModel: request.source?.model ?? null,
    sourceUrl: request.source?.url ?? null,
    stateBeforeSecret: null,
  };
}

import { randomUUID } from "node:crypto";
import type { Tx } from "../../db/database.ts";
import type { Actor } from "../../domain/access.ts";
import { guardMemory } from "../../domain/guard/guard.ts";
import { limits, preferencesFull } from "../../domain/limits.ts";
import type { StoreAnswer } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { preferenceRequest, type StoreRequest } from "../../domain/requests.ts";
import { statementKey } from "../../domain/statement.ts";
import { audit } from "../accounts/audit.ts";
import { requireBillingEntity } from "../accounts/standing.ts";
import type { Context } from "../context.ts";
import { firstVote } from "../memories/cast-vote.ts";
import { type InSameTransaction, type MemoryRow, type Stored, withAuthor } from "../memories/memory-row.ts";
import { linkReplaced } from "../memories/replacements.ts";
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
import { originsOf, quotesOf, type Said } from "./quotes.ts";
import { recallViewOfPreferences } from "./recall-view.ts";
import { freshColumns, repeatPreference } from "./repeat-preference.ts";

export async function storePreference(context: Context, actor: Actor, input: unknown): Promise<StoreAnswer> {
  const author = await openAsAuthor(context, actor);
  const request = parseRequest(preferenceRequest, input);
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

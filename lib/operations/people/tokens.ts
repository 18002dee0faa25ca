import { randomBytes, randomUUID } from "node:crypto";
import { addDays } from "../../base/clock.ts";
import { IbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import type { Page } from "../../domain/memory.ts";
import { pageRequest, parseRequest, tokenRequest } from "../../domain/requests.ts";
import { audit } from "../audit.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";

export interface TokenView {
  id: string;
  name: string;
  readOnly: boolean;
  surface: string | null;
  createdAt: Date;
  expiresAt: Date | null;
}

const unexpired = (context: Context) => ({ OR: [{ expiresAt: null }, { expiresAt: { gt: context.clock.now() } }] });

export async function authenticate(context: Context, token: string): Promise<{ tokenId: string; actor: Actor }> {
  const row = await context.db.token.findFirst({
    where: { hash: sha256(token), ...unexpired(context) },
    include: { user: true },
  });
  if (!row?.user) {
    throw new IbidError(
      "unauthenticated",
      `The token is wrong, expired or revoked. Create one at ${context.publicUrl}/settings.`,
    );
  }
  const { readOnly, surface, expiresAt } = row;
  return { tokenId: row.id, actor: { userId: row.user.id, login: row.user.login, readOnly, surface, expiresAt } };
}

/** The token is returned once; only its hash is kept. It is never wider than the one that asks. */
export async function createToken(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<{ id: string; token: string }> {
  refuseReadOnly(actor);
  const request = parseRequest(tokenRequest, input);
  guardText("name", request.name);
  guardText("surface", request.surface);
  const now = context.clock.now();
  const wanted = request.expiresInDays ? addDays(now, request.expiresInDays) : null;
  const [id, token] = [randomUUID(), `ibid_${randomBytes(24).toString("hex")}`];
  await context.db.$transaction(async (tx) => {
    await tx.token.create({
      data: {
        id,
        hash: sha256(token),
        name: request.name,
        userId: actor.userId,
        readOnly: request.readOnly ?? false,
        surface: actor.surface ?? request.surface,
        createdAt: now,
        expiresAt: actor.expiresAt && (!wanted || wanted > actor.expiresAt) ? actor.expiresAt : wanted,
      },
    });
    await audit(context, tx, actor, { action: "token.created", targets: [id] });
  });
  return { id, token };
}

export async function listTokens(context: Context, actor: Actor, input: unknown): Promise<Page<TokenView>> {
  const { limit, cursor } = parseRequest(pageRequest, input);
  const skip = readCursor<number>(context, "tokens", cursor) ?? 0;
  const rows = await context.db.token.findMany({
    where: { userId: actor.userId, ...unexpired(context) },
    select: { id: true, name: true, readOnly: true, surface: true, createdAt: true, expiresAt: true },
    orderBy: [{ createdAt: "desc" }, { id: "asc" }],
    skip,
    take: limit + 1,
  });
  return {
    items: rows.slice(0, limit),
    nextCursor: rows.length > limit ? writeCursor(context, "tokens", skip + limit) : null,
  };
}

export async function revokeToken(context: Context, actor: Actor, id: string): Promise<void> {
  refuseReadOnly(actor);
  await context.db.$transaction(async (tx) => {
    const { count } = /^[\w-]+$/.test(id)
      ? await tx.token.deleteMany({ where: { id, userId: actor.userId } })
      : { count: 0 };
    if (count === 0) throw new IbidError("not_found", "You have no token with this id.");
    await audit(context, tx, actor, { action: "token.revoked", targets: [id] });
  });
}

function refuseReadOnly(actor: Actor): void {
  if (actor.readOnly)
    throw new IbidError("forbidden", "A read-only token cannot create or revoke tokens. Use another token.");
}

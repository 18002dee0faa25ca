import { randomBytes, randomUUID } from "node:crypto";
import { addDays } from "../../base/clock.ts";
import { IbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import { type Actor, refuseReadOnly } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { guardText } from "../../domain/guard/guard.ts";
import type { Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { pageRequest } from "../../domain/requests.ts";
import { tokenRequest } from "../../domain/token-requests.ts";
import { audit } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { openScope, type ScopeKey } from "../entities/open-scope.ts";

export interface TokenView {
  id: string;
  name: string;
  readOnly: boolean;
  surface: string | null;
  createdAt: Date;
  expiresAt: Date | null;
}

/** The person who asks, or a repository for its machine tokens. */
export type TokenHolder = Extract<ScopeKey, { type: "user" | "repository" }>;

const unexpired = (context: Context) => ({ OR: [{ expiresAt: null }, { expiresAt: { gt: context.clock.now() } }] });

/** Naming the repository that the request is about saves a second reading of the database. */
export async function authenticate(
  context: Context,
  token: string,
  repository?: unknown,
): Promise<{ tokenId: string; actor: Actor }> {
  const slug = typeof repository === "string" && /^[\w./-]{1,201}$/.test(repository) ? repository.toLowerCase() : null;
  const row = await context.hot.credentials(sha256(token), context.clock.now(), slug);
  if (row) {
    const { tokenId, repositoryId, scope, readOnly, surface, expiresAt, directoryVersion } = row;
    const stamped = slug && row.repositoryStamp ? { slug, stamp: row.repositoryStamp } : undefined;
    const reach = { via: "token", scope, readOnly, surface, expiresAt, stamped } as const;
    if (row.id !== null) {
      return {
        tokenId,
        actor: { ...reach, userId: row.id, login: row.login, known: { person: row, directoryVersion } },
      };
    }
    if (repositoryId) return { tokenId, actor: { ...reach, userId: null, login: `token:${row.name}`, repositoryId } };
  }
  throw new IbidError(
    "unauthenticated",
    `The token is wrong, expired or revoked. Create one at ${context.publicUrl}/settings.`,
  );
}

async function openTokens(context: Context, actor: Actor, holder: TokenHolder, writes: boolean) {
  const { type, id, place } = await openScope(context, actor, holder, writes ? "configure" : "oversee");
  if (writes) refuseReadOnly(actor, "create or revoke tokens");
  return { place, held: type === "user" ? { userId: id } : { repositoryId: id } };
}

/** The token is returned once; only its hash is kept. It is never wider than the one that asks. */
export async function createToken(
  context: Context,
  actor: Actor,
  holder: TokenHolder,
  input: unknown,
): Promise<{ id: string; token: string }> {
  const { place, held } = await openTokens(context, actor, holder, true);
  const request = parseRequest(tokenRequest, input);
  guardText("name", request.name);
  guardText("surface", request.surface);
  const now = context.clock.now();
  const wanted = request.expiresInDays ? addDays(now, request.expiresInDays) : null;
  const [id, token] = [randomUUID(), `ibid_${randomBytes(24).toString("hex")}`];
  const details = { name: request.name, readOnly: request.readOnly ?? false };
  await context.db.$transaction(async (tx) => {
    await tx.token.create({
      data: {
        ...held,
        ...details,
        id,
        scope: actor.scope === "admin" ? (request.scope ?? "admin") : "memory",
        hash: sha256(token),
        surface: actor.surface ?? request.surface,
        createdAt: now,
        expiresAt: actor.expiresAt && (!wanted || wanted > actor.expiresAt) ? actor.expiresAt : wanted,
      },
    });
    await audit(context, tx, actor, { action: "token.created", targets: [id], details, place });
  });
  return { id, token };
}

export async function listTokens(
  context: Context,
  actor: Actor,
  holder: TokenHolder,
  input: unknown,
): Promise<Page<TokenView>> {
  const { held } = await openTokens(context, actor, holder, false);
  const { limit, cursor } = parseRequest(pageRequest, input);
  const skip = readCursor<number>(context, "tokens", cursor) ?? 0;
  const rows = await context.db.token.findMany({
    where: { ...held, ...unexpired(context) },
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

export async function revokeToken(context: Context, actor: Actor, holder: TokenHolder, id: string): Promise<void> {
  const { place, held } = await openTokens(context, actor, holder, true);
  await context.db.$transaction(async (tx) => {
    const where = { id, ...held };
    const token = isId(id) ? await tx.token.findFirst({ where }) : null;
    if (!token || (await tx.token.deleteMany({ where })).count === 0) {
      throw new IbidError("not_found", "There is no such token here. Check its id in the list.");
    }
    await audit(context, tx, actor, { action: "token.revoked", targets: [id], details: { name: token.name }, place });
  });
}

import { randomBytes, randomUUID } from "node:crypto";
import { z } from "zod";
import { addDays } from "../../base/clock.ts";
import { IbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import type { Tx } from "../../db/database.ts";
import { type DeletedToken, deleteTokenTrees, lockTokensOf } from "../../db/token-queries.ts";
import { type Actor, refuseReadOnly, requireAdminScope, tokenScopes } from "../../domain/access.ts";
import { isId } from "../../domain/fields.ts";
import { guardText } from "../../domain/guard/guard.ts";
import type { Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { pageRequest } from "../../domain/requests.ts";
import { tokenRequest } from "../../domain/token-requests.ts";
import { type AuditEvent, audit, placeOfRepository } from "../accounts/audit.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { openScope, type ScopeKey } from "../repositories/open-scope.ts";

export const tokenView = z.object({
  id: z.string(),
  name: z.string(),
  scope: z.enum(tokenScopes),
  readOnly: z.boolean(),
  surface: z.string().nullable(),
  createdAt: z.date(),
  expiresAt: z.date().nullable(),
});

export type TokenView = z.output<typeof tokenView>;

/** The person who asks, or a repository for its machine tokens. */
export type TokenHolder = Extract<ScopeKey, { type: "user" | "repository" }>;

const USE_RECORDED_EVERY_MS = 10 * 60_000;

export const unexpired = (context: Context) => ({
  OR: [{ expiresAt: null }, { expiresAt: { gt: context.clock.now() } }],
});

/** Given the request's repository, it reads that row's version in the same query. */
export async function authenticate(
  context: Context,
  token: string,
  repository?: unknown,
): Promise<{ tokenId: string; actor: Actor }> {
  const slug = typeof repository === "string" && /^[\w./-]{1,201}$/.test(repository) ? repository.toLowerCase() : null;
  const row = await context.hot.credentials(sha256(token), context.clock.now(), slug);
  if (row) {
    const { tokenId, repositoryId, scope, readOnly, surface, expiresAt, directoryVersion } = row;
    await recordUse(context, tokenId, row.lastUsedAt);
    const stamped = slug && row.repositoryStamp ? { slug, stamp: row.repositoryStamp } : undefined;
    const reach = { via: "token", tokenId, scope, readOnly, surface, expiresAt, stamped } as const;
    if (row.id !== null) {
      const known = { person: row, directoryVersion };
      return { tokenId, actor: { ...reach, userId: row.id, login: row.login, known } };
    }
    if (repositoryId) return { tokenId, actor: { ...reach, userId: null, login: `token:${row.name}`, repositoryId } };
  }
  throw invalidToken(context);
}

async function recordUse({ db, clock, log }: Context, id: string, recorded: Date | null): Promise<void> {
  const lastUsedAt = clock.now();
  if (recorded && lastUsedAt.getTime() - recorded.getTime() < USE_RECORDED_EVERY_MS) return;
  // Of concurrent requests only one writes, and reads go on when the database refuses writes.
  await db.token
    .updateMany({ where: { id, lastUsedAt: recorded }, data: { lastUsedAt } })
    .catch((error) => log.warn({ error }, "a token's use was not recorded"));
}

function invalidToken(context: Context): IbidError {
  return new IbidError(
    "unauthenticated",
    `The token is wrong, expired or revoked. Create one at ${context.publicUrl}/settings.`,
  );
}

async function openTokens(context: Context, asker: Actor, holder: TokenHolder, writes: boolean) {
  const { type, id, place, actor } = await openScope(context, asker, holder, writes ? "configure" : "oversee");
  if (writes) refuseReadOnly(actor, "create or revoke tokens");
  return { userId: actor.userId, place, held: type === "user" ? { userId: id } : { repositoryId: id } };
}

/**
 * Returns the token once, and stores only its hash. It gets no more rights than the creating token, and is revoked with
 * it.
 */
export async function createToken(
  context: Context,
  actor: Actor,
  holder: TokenHolder,
  input: unknown,
): Promise<{ id: string; token: string }> {
  const { userId, place, held } = await openTokens(context, actor, holder, true);
  requireAdminScope(actor, "create tokens");
  const { name, scope, readOnly, surface, expiresInDays } = parseRequest(tokenRequest, input);
  if (holder.type === "repository" && scope !== "memory") {
    throw new IbidError("invalid_request", '"scope" must be "memory" for a machine token.');
  }
  guardText("name", name);
  guardText("surface", surface);
  const createdAt = context.clock.now();
  const wanted = expiresInDays ? addDays(createdAt, expiresInDays) : null;
  const expiresAt = actor.expiresAt && (!wanted || wanted > actor.expiresAt) ? actor.expiresAt : wanted;
  const id = randomUUID();
  const token = `ibid_${randomBytes(24).toString("hex")}`;
  const parentId = actor.tokenId;
  const details = { name, scope, readOnly };
  await context.db.$transaction(async (tx) => {
    await lockTokensOf(tx, userId);
    // The parent may have been revoked since this request was authenticated.
    if (parentId && (await tx.token.count({ where: { id: parentId } })) === 0) throw invalidToken(context);
    await tx.token.create({
      data: { ...held, ...details, id, parentId, hash: sha256(token), surface, createdAt, expiresAt },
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
  requireAdminScope(actor, "list tokens");
  const { limit, cursor } = parseRequest(pageRequest, input);
  const skip = readCursor<number>(context, "tokens", cursor) ?? 0;
  const rows = await context.db.token.findMany({
    where: { ...held, ...unexpired(context) },
    select: { id: true, name: true, scope: true, readOnly: true, surface: true, createdAt: true, expiresAt: true },
    orderBy: [{ createdAt: "desc" }, { id: "asc" }],
    skip,
    take: limit + 1,
  });
  return {
    items: rows.slice(0, limit),
    nextCursor: rows.length > limit ? writeCursor(context, "tokens", skip + limit) : null,
  };
}

/** Also revokes every token that descends from it. A `memory` token may revoke itself, as `ibid logout` does. */
export async function revokeToken(context: Context, actor: Actor, holder: TokenHolder, id: string): Promise<void> {
  const { userId, place, held } = await openTokens(context, actor, holder, true);
  if (id !== actor.tokenId) requireAdminScope(actor, "revoke other tokens");
  await context.db.$transaction(async (tx) => {
    await lockTokensOf(tx, userId);
    const isHeld = isId(id) && (await tx.token.count({ where: { id, ...held } })) > 0;
    const deleted = isHeld ? await deleteTokenTrees(tx, [id]) : [];
    const token = deleted.find((candidate) => candidate.id === id);
    if (!token) throw new IbidError("not_found", "There is no such token here. Check its id in the list.");
    const descendants = deleted.filter((other) => other !== token);
    const event: AuditEvent = { action: "token.revoked", targets: [id], details: { name: token.name }, place };
    await audit(context, tx, actor, event, ...(await descendantEvents(tx, userId, descendants)));
  });
}

/** A machine token's entry goes to its repository's log, so the cause does not name the person's own token. */
async function descendantEvents(tx: Tx, userId: bigint, tokens: DeletedToken[]): Promise<AuditEvent[]> {
  const repositories = await tx.repository.findMany({
    where: { id: { in: tokens.flatMap(({ repositoryId }) => repositoryId ?? []) } },
    select: { id: true, owner: { include: { enterprise: true } } },
  });
  const places = new Map(repositories.map(({ id, owner }) => [id, placeOfRepository({ id, account: owner })]));
  return tokens.map(({ id, name, repositoryId }) => ({
    action: "token.revoked",
    targets: [id],
    details: { name, cause: "the token that created it was revoked" },
    place: repositoryId === null ? { userId } : { ...places.get(repositoryId) },
  }));
}

import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { challengePattern, LOGIN_MINUTES, machineNamePattern } from "../../domain/login.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { actorAuthorizedAt } from "../accounts/sign-in.ts";
import type { Context } from "../context.ts";
import { createToken } from "./tokens.ts";

const APPROVAL_MS = LOGIN_MINUTES * 60_000;

const approvalRequest = z.object({
  challenge: z.string().regex(challengePattern, "must be the one in the link that `ibid login` printed"),
  name: z.string().regex(machineNamePattern, "must be a machine's name"),
});

/** Refused to tokens, or a narrow or expiring token could obtain a wider one. */
export async function approveLogin(context: Context, actor: Actor, input: unknown): Promise<void> {
  if (actor.via !== "page")
    throw new IbidError("forbidden", "A token cannot approve a sign-in. Open the link in a browser.");
  const { challenge, name: machine } = parseRequest(approvalRequest, input);
  const name = `ibid login on ${machine}`;
  // Validate the name now: when the token is created, the person is no longer on the page.
  guardText("name", name);
  const now = context.clock.now();
  const { userId } = actor;
  const { login } = context.db;
  await login.deleteMany({ where: { challenge, expiresAt: { lte: now } } });
  const expiresAt = new Date(now.getTime() + APPROVAL_MS);
  await login.createMany({ data: { challenge, userId, name, expiresAt }, skipDuplicates: true });
  if ((await login.count({ where: { challenge, userId: { not: userId } } })) > 0)
    throw new IbidError("conflict", "Someone else has approved this sign-in. Run `ibid login` again.");
}

export const redemptionRequest = z.object({
  secret: z.string().regex(/^[\w-]{32,128}$/, "must be 32 to 128 random letters, digits, - or _"),
});

/** Null until someone has approved. The route is unauthenticated, so polling costs one read by key and no write. */
export async function redeemLogin(context: Context, input: unknown) {
  const { secret } = parseRequest(redemptionRequest, input);
  const approval = await context.db.login.findFirst({
    where: { challenge: sha256(secret), expiresAt: { gt: context.clock.now() } },
  });
  // Of several requests at once, only the one that deletes the row goes on.
  if (!approval || (await context.db.login.deleteMany({ where: approval })).count === 0) return null;
  // Revoking the App on GitHub also ends what the person approved before.
  const actor = await actorAuthorizedAt(context, approval.userId, new Date(approval.expiresAt.getTime() - APPROVAL_MS));
  if (!actor) return null;
  const request = { name: approval.name, scope: "memory" };
  return { ...(await createToken(context, actor, { type: "user" }, request)), login: actor.login };
}

import { z } from "zod";
import { sha256 } from "../../base/keyring.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { actorAuthorizedAt } from "../accounts/sign-in.ts";
import type { Context } from "../context.ts";
import { APPROVAL_MS } from "./approve-login.ts";
import { createToken } from "./tokens.ts";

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

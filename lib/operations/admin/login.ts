import { setTimeout as sleep } from "node:timers/promises";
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

/** The command asks every second. */
const COLLECTION_MS = 8000;
const POLL_MS = 250;

const approvalRequest = z.object({
  challenge: z.string().regex(challengePattern, "must be the one in the link that `ibid login` printed"),
  name: z.string().regex(machineNamePattern, "must be a machine's name"),
  /** Succeed only once the command has collected its token. */
  wait: z.boolean().optional(),
});

/** Refused to tokens, or a narrow or expiring token could obtain a wider one. */
export async function approveLogin(context: Context, actor: Actor, input: unknown): Promise<void> {
  if (actor.via !== "page")
    throw new IbidError("forbidden", "A token cannot approve a sign-in. Open the link in a browser.");
  const { challenge, name: machine, wait } = parseRequest(approvalRequest, input);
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
  if (wait) await awaitCollection(context, challenge);
}

/** Nothing is stored of a link before its approval, so only this shows whether its command still runs. */
async function awaitCollection({ db, clock }: Context, challenge: string): Promise<void> {
  for (let waited = 0; waited < COLLECTION_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    if ((await db.login.count({ where: { challenge } })) === 0) return;
  }
  // Expired and not deleted, which another tab would take for the command's doing.
  if ((await db.login.updateMany({ where: { challenge }, data: { expiresAt: clock.now() } })).count === 0) return;
  throw new IbidError(
    "conflict",
    "No terminal is waiting for this link, so nothing was signed in. It has been used, or has timed out. Run `ibid login` again for a new one.",
  );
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

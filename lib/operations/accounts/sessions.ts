import { randomUUID } from "node:crypto";
import type { PersonActor } from "../../domain/access.ts";
import { SESSION_SECONDS } from "../../domain/login.ts";
import type { Context } from "../context.ts";
import { actorAuthorizedAt } from "./sign-in.ts";

const SESSION_MS = SESSION_SECONDS * 1000;

/** Call it after `signIn` has accepted the person. Returns the session id for their cookie. */
export async function startSession(context: Context, userId: bigint): Promise<string> {
  const id = randomUUID();
  const expiresAt = new Date(context.clock.now().getTime() + SESSION_MS);
  await context.db.session.create({ data: { id, userId, expiresAt } });
  return id;
}

/** Never cached, so that a sign-out holds on every replica from the next request. */
export async function resumeSession(context: Context, id: string): Promise<PersonActor | null> {
  const session = await context.db.session.findUnique({ where: { id, expiresAt: { gt: context.clock.now() } } });
  return session && actorAuthorizedAt(context, session.userId, new Date(session.expiresAt.getTime() - SESSION_MS));
}

export async function endSession(context: Context, id: string): Promise<void> {
  await context.db.session.deleteMany({ where: { id } });
}

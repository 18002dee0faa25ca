import { randomUUID } from "node:crypto";
import { releaseLogin } from "../../db/account-queries.ts";
import { deleteTokenTrees, lockTokensOf } from "../../db/token-queries.ts";
import { type PersonActor, personActor } from "../../domain/access.ts";
import { SESSION_SECONDS } from "../../domain/login.ts";
import type { Person } from "../../github/people.ts";
import type { Context } from "../context.ts";
import { audit } from "./audit.ts";
import { enterprisesOwnedBy } from "./enterprise-authority.ts";
import { isOperator } from "./operators.ts";
import { listOrganizations, organizationsOf } from "./organizations.ts";
import { serves } from "./served-accounts.ts";

const SESSION_MS = SESSION_SECONDS * 1000;

/** Only operators, the served accounts, their members, their collaborators and their enterprises' owners get in. */
export async function signIn(context: Context, person: Person, githubToken: string): Promise<boolean> {
  const organizations = await listOrganizations(context);
  const belongs =
    isOperator(context, person) ||
    (await context.github.installationsOfUser(githubToken)).some(({ account }) => serves(context, account.login)) ||
    // Without a SAML session, GitHub may hide a member's organization from their own token.
    (await organizationsOf(context, person, organizations)).length > 0 ||
    (await enterprisesOwnedBy(context, person, organizations)).length > 0;
  if (belongs) await rememberPerson(context, person);
  return belongs;
}

export async function rememberPerson(context: Context, { userId: id, login }: Person): Promise<PersonActor> {
  await context.db.user.createMany({ data: { id, login }, skipDuplicates: true });
  await context.db.user.updateMany({ where: { id, login: { not: login } }, data: { login } });
  await releaseLogin(context.db, login, id);
  return personActor(id, login);
}

/** Null once the person has revoked the App's authorization since then. */
export async function actorAuthorizedAt(
  context: Context,
  userId: bigint,
  signedInAt: Date,
): Promise<PersonActor | null> {
  const user = await context.db.user.findUnique({ where: { id: userId } });
  const isCurrent = user && !(user.signedOutAt && user.signedOutAt >= signedInAt);
  return isCurrent ? personActor(user.id, user.login, "page") : null;
}

/** Revoking the App on GitHub ends the person's sign-ins here, and their own tokens. Machine tokens stay. */
export async function revokeAuthorization(context: Context, person: Person, revokedAt: Date): Promise<void> {
  const { userId } = person;
  await context.db.$transaction(async (tx) => {
    await lockTokensOf(tx, userId);
    // An old event that comes late must not undo a later revocation.
    const notSince = [{ signedOutAt: null }, { signedOutAt: { lt: revokedAt } }];
    await tx.user.updateMany({ where: { id: userId, OR: notSince }, data: { signedOutAt: revokedAt } });
    const earlier = await tx.token.findMany({ where: { userId, createdAt: { lte: revokedAt } } });
    const rootIds = earlier.map(({ id }) => id);
    // If this webhook came late, those tokens may have created others meanwhile.
    const deleted = await deleteTokenTrees(tx, rootIds, { keepMachineTokens: true });
    const targets = deleted.map(({ id }) => id);
    const details = { cause: "authorization revoked on GitHub" };
    await audit(context, tx, person, { action: "token.revoked", targets, details, place: { userId } });
  });
}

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

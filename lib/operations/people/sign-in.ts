import { type Actor, personActor } from "../../domain/access.ts";
import type { Person } from "../../github/directory.ts";
import type { Context } from "../context.ts";
import { serves } from "../repositories/repository.ts";

/** Only the served accounts, their members and their collaborators get in. */
export async function signIn(context: Context, person: Person, githubToken: string): Promise<boolean> {
  const installations = await context.github.installationsOfUser(githubToken);
  if (!installations.some(({ account }) => serves(context, account.login))) return false;
  await rememberPerson(context, person);
  return true;
}

export async function rememberPerson(context: Context, { userId: id, login }: Person): Promise<Actor> {
  await context.db.user.createMany({ data: { id, login }, skipDuplicates: true });
  await context.db.user.updateMany({ where: { id, login: { not: login } }, data: { login } });
  return personActor(id, login);
}

/** Null once the person has revoked the App's authorization since signing in. */
export async function resumeSession(context: Context, userId: bigint, signedInAt: Date): Promise<Actor | null> {
  const user = await context.db.user.findUnique({ where: { id: userId } });
  return user && !(user.signedOutAt && user.signedOutAt >= signedInAt) ? personActor(user.id, user.login) : null;
}

/** Revoking the App on GitHub ends the person's sign-ins here, and the tokens made under them. */
export async function revokeAuthorization(context: Context, userId: bigint, revokedAt: Date): Promise<void> {
  await context.db.$transaction(async (tx) => {
    await tx.user.updateMany({ where: { id: userId }, data: { signedOutAt: revokedAt } });
    await tx.token.deleteMany({ where: { userId, createdAt: { lte: revokedAt } } });
  });
}

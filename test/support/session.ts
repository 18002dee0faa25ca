import { encode } from "next-auth/jwt";
import { startSession } from "../../lib/operations/accounts/sign-in.ts";

/** The Cookie header of a new sign-in as one of the sandbox's users. */
export async function sessionCookie({ db, clock, keyring }, user) {
  const token = { sessionId: await startSession({ db, clock }, BigInt(user.id)), githubToken: user.token };
  return `next-auth.session-token=${await encode({ token, secret: keyring.sessionSecret })}`;
}

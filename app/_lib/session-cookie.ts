import { cookies } from "next/headers";
import { type GetTokenParams, getToken, type JWT } from "next-auth/jwt";
import { runtime } from "./runtime.ts";

/** Kept in the encrypted cookie, and never sent to the browser's scripts. */
export interface SessionClaims {
  sessionId: string;
  githubToken: string;
}

export function claimsOf(token: JWT | null): SessionClaims | null {
  const { sessionId, githubToken } = token ?? {};
  return typeof sessionId === "string" && typeof githubToken === "string" ? { sessionId, githubToken } : null;
}

/** Decrypts the request's session cookie. It does not check that the session is still valid. */
export async function readSessionCookie(): Promise<SessionClaims | null> {
  const req = { cookies: await cookies(), headers: {} } as unknown as GetTokenParams["req"];
  const { sessionSecret, publicUrl } = runtime();
  return claimsOf(await getToken({ req, secret: sessionSecret, secureCookie: publicUrl.startsWith("https:") }));
}

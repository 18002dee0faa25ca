import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { type GetTokenParams, getToken } from "next-auth/jwt";
import { cache } from "react";
import type { PersonActor } from "@/lib/domain/access.ts";
import { SESSION_SECONDS, type SessionClaims } from "./auth-options.ts";
import { runtime } from "./runtime.ts";

export interface Viewer {
  actor: PersonActor;
  githubToken: string;
}

export const currentViewer = cache(async (): Promise<Viewer | null> => {
  const req = { cookies: await cookies(), headers: {} } as unknown as GetTokenParams["req"];
  const { operations, sessionSecret, publicUrl } = runtime();
  const token = await getToken({ req, secret: sessionSecret, secureCookie: publicUrl.startsWith("https:") });
  const claims = token as SessionClaims | null;
  if (!claims || Date.now() - claims.signedInAt > SESSION_SECONDS * 1000) return null;
  const actor = await operations?.resumeSession(BigInt(claims.githubId), new Date(claims.signedInAt));
  return actor ? { actor, githubToken: claims.githubToken } : null;
});

/** Sends a visitor to sign in, and from there back to `returnTo`. */
export async function requireViewer(returnTo: string): Promise<Viewer> {
  if (runtime().missing.length > 0) redirect("/setup");
  return (await currentViewer()) ?? redirect(`/sign-in?${new URLSearchParams({ callbackUrl: returnTo })}`);
}

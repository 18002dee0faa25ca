import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { IbidError } from "@/lib/base/errors.ts";
import type { PersonActor } from "@/lib/domain/access.ts";
import { signInPath } from "./links.ts";
import { PAGE_VIEWER_HEADER } from "./page-viewer.ts";
import { runtime } from "./runtime.ts";
import { readSessionCookie } from "./session-cookie.ts";

export interface Viewer {
  actor: PersonActor;
  githubToken: string;
}

export const currentViewer = cache(async (): Promise<Viewer | null> => {
  const claims = await readSessionCookie();
  if (!claims) return null;
  const actor = await runtime().operations?.resumeSession(claims.sessionId);
  return actor ? { actor, githubToken: claims.githubToken } : null;
});

/** Sends a visitor to sign in, and from there back to `returnTo`. */
export async function requireViewer(returnTo: string): Promise<Viewer> {
  if (runtime().missing.length > 0) redirect("/setup");
  return (await currentViewer()) ?? redirect(signInPath(returnTo));
}

/** Tabs share a cookie, so a sign-in in one would otherwise make the forms of another act as the new person. */
export async function requirePageViewer({ actor }: Viewer): Promise<PersonActor> {
  const loadedFor = (await headers()).get(PAGE_VIEWER_HEADER);
  if (loadedFor === null || loadedFor === `${actor.userId}`) return actor;
  throw new IbidError(
    "forbidden",
    `You are now signed in as ${actor.login}, but this page was opened for someone else, so nothing was changed. Reload it to continue as ${actor.login}.`,
  );
}

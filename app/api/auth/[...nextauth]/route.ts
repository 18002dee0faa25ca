import type { NextRequest } from "next/server";
import NextAuth, { type EventCallbacks } from "next-auth";
import { authOptions } from "@/app/_lib/auth-options.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { claimsOf } from "@/app/_lib/session-cookie.ts";

async function handle(request: NextRequest, context: { params: Promise<{ nextauth: string[] }> }) {
  let ending: Promise<void> | undefined;
  const signOut: EventCallbacks["signOut"] = ({ token }) => {
    const claims = claimsOf(token);
    if (claims) ending = operations().endSession(claims.sessionId);
    return ending;
  };
  const response = await NextAuth(request, context, { ...authOptions(), events: { signOut } });
  // next-auth swallows an event's error, and would clear the cookie of a session that is still live.
  await ending;
  return response;
}

export { handle as GET, handle as POST };

import type { NextAuthOptions, Session } from "next-auth";
import GitHubProvider from "next-auth/providers/github";
import { SESSION_SECONDS } from "@/lib/domain/login.ts";
import { operations, runtime } from "./runtime.ts";
import { claimsOf, readSessionCookie, type SessionClaims } from "./session-cookie.ts";

export function authOptions(): NextAuthOptions {
  const { oauth, githubUrl, githubApiUrl, sessionSecret } = runtime();
  const github = GitHubProvider({
    clientId: oauth?.clientId ?? "",
    clientSecret: oauth?.clientSecret ?? "",
    // The provider defaults to github.com, and would send an Enterprise Server's token there.
    issuer: `${githubUrl}/login/oauth`,
    authorization: { url: `${githubUrl}/login/oauth/authorize`, params: { scope: "" } },
    token: `${githubUrl}/login/oauth/access_token`,
    userinfo: {
      url: `${githubApiUrl}/user`,
      request: ({ client, tokens }) => client.userinfo(tokens.access_token ?? ""),
    },
    httpOptions: { timeout: 10_000 },
    profile: (profile) => ({ id: `${profile.id}`, name: profile.login }),
  });
  return {
    providers: [github],
    secret: sessionSecret,
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    // next-auth's default pages load a logo from another host.
    pages: { signIn: "/sign-in", error: "/sign-in" },
    // next-auth's default logger prints GitHub's responses, including tokens.
    logger: { error: (code) => console.error(`Sign-in failed: ${code}`) },
    callbacks: {
      signIn: ({ user, account }) =>
        operations().signIn({ userId: BigInt(user.id), login: user.name ?? "" }, account?.access_token ?? ""),
      async jwt({ token, account }) {
        if (!account) return token;
        // The new cookie replaces this one, so end its session now: nobody could sign it out later.
        const replaced = await readSessionCookie();
        if (replaced) await operations().endSession(replaced.sessionId);
        const claims: SessionClaims = {
          sessionId: await operations().startSession(BigInt(account.providerAccountId)),
          githubToken: account.access_token ?? "",
        };
        return { ...token, ...claims };
      },
      async session({ session, token }) {
        const claims = claimsOf(token);
        const isLive = claims && (await operations().resumeSession(claims.sessionId));
        return isLive ? session : ({} as Session);
      },
    },
  };
}

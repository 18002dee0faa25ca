import type { NextAuthOptions } from "next-auth";
import GitHubProvider from "next-auth/providers/github";
import { operations, runtime } from "./runtime.ts";

/** GitHub's user tokens last this long, and a sign-in ends with its token. */
export const SESSION_SECONDS = 8 * 60 * 60;

/** Kept in the encrypted cookie, and never sent to the browser's scripts. */
export interface SessionClaims {
  githubId: string;
  githubToken: string;
  signedInAt: number;
}

export function authOptions(): NextAuthOptions {
  const { oauth, githubUrl, githubApiUrl, sessionSecret } = runtime();
  const github = GitHubProvider({
    clientId: oauth?.clientId ?? "",
    clientSecret: oauth?.clientSecret ?? "",
    // The provider has github.com built in, and would send an Enterprise Server's token there.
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
    // The stock pages load a logo from another host.
    pages: { signIn: "/sign-in", error: "/sign-in" },
    // The stock logger prints what GitHub answered, tokens included.
    logger: { error: (code) => console.error(`Sign-in failed: ${code}`) },
    callbacks: {
      signIn: ({ user, account }) =>
        operations().signIn({ userId: BigInt(user.id), login: user.name ?? "" }, account?.access_token ?? ""),
      jwt({ token, account }) {
        if (!account) return token;
        const claims: SessionClaims = {
          githubId: account.providerAccountId,
          githubToken: account.access_token ?? "",
          signedInAt: Date.now(),
        };
        return { ...token, ...claims };
      },
    },
  };
}

import type { NextAuthOptions, Session } from "next-auth";
import GitHubProvider from "next-auth/providers/github";
import { isIbidError } from "@/lib/base/errors.ts";
import { SESSION_SECONDS } from "@/lib/domain/login.ts";
import { fetchUser, redeemCode } from "./github-oauth.ts";
import { operations, runtime } from "./runtime.ts";
import { claimsOf, readSessionCookie, type SessionClaims } from "./session-cookie.ts";

/** The errors that come from reading GitHub's callback. Others may quote a response or a query, so only their code is logged. */
const EXPLAINED = ["OAUTH_CALLBACK_ERROR", "OAUTH_CALLBACK_HANDLER_ERROR"];

function logFailure(cause: string): void {
  // A visitor can put any text in the callback's `error`.
  console.error(`Sign-in failed: ${cause.replace(/[^ -~]/g, " ").slice(0, 300)}`);
}

export function authOptions(): NextAuthOptions {
  const { oauth, githubUrl, githubApiUrl, sessionSecret } = runtime();
  const client = { clientId: oauth?.clientId ?? "", clientSecret: oauth?.clientSecret ?? "" };
  // The provider defaults to github.com, and would send an Enterprise Server's token there.
  const issuer = `${githubUrl}/login/oauth`;
  const github = GitHubProvider({
    ...client,
    issuer,
    checks: ["pkce", "state"],
    authorization: { url: `${issuer}/authorize`, params: { scope: "" } },
    token: {
      url: `${issuer}/access_token`,
      async request({ provider, params, checks }) {
        const callback = { ...client, issuer, redirectUri: provider.callbackUrl, params, checks };
        return { tokens: { access_token: await redeemCode(callback) } };
      },
    },
    userinfo: {
      url: `${githubApiUrl}/user`,
      async request({ tokens }) {
        const user = await fetchUser(githubApiUrl, tokens.access_token ?? "");
        return { ...user, name: user.login };
      },
    },
    profile: (profile) => ({ id: `${profile.id}`, name: profile.login }),
  });
  return {
    providers: [github],
    secret: sessionSecret,
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    // next-auth's default pages load a logo from another host.
    pages: { signIn: "/sign-in", error: "/sign-in" },
    // next-auth's default logger prints GitHub's responses, including tokens.
    logger: {
      error(code, details) {
        const error = details instanceof Error ? details : details?.error;
        logFailure(EXPLAINED.includes(code) && error instanceof Error ? `${code}: ${error.message}` : code);
      },
    },
    callbacks: {
      signIn: ({ user, account }) =>
        operations()
          .signIn({ userId: BigInt(user.id), login: user.name ?? "" }, account?.access_token ?? "")
          .catch((error) => {
            // next-auth logs nothing here, and puts the message in the next address.
            logFailure(
              isIbidError(error) ? error.message : `Admission could not be decided (${error.code ?? error.name}).`,
            );
            throw new Error("Callback");
          }),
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

import { createHash } from "node:crypto";
import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { found, HttpError } from "../http-error.ts";
import { type Account, APP, usersOf } from "../model/accounts.ts";
import { mayAuthorize } from "../model/app-settings.ts";
import { addGrant, basicCredentials } from "../model/callers.ts";
import { randomHex } from "../model/store.ts";
import type { World } from "../world.ts";
import { ownSiteOnly, readForm, showError } from "./guards.ts";
import { page } from "./layout.ts";

const CODE_LIFETIME_MS = 600_000;
const TOKEN_LIFETIME_SECONDS = 8 * 3600;

function redirectTarget({ appUrl, state }: World, c: Context): URL {
  if (c.req.query("client_id") !== state.secrets.clientId) throw new HttpError(404, "No App has this client_id.");
  const wanted = c.req.query("redirect_uri") ?? `${appUrl}/api/auth/callback/github`;
  if (appUrl && URL.canParse(wanted) && new URL(wanted).href.startsWith(new URL(`${appUrl}/`).href))
    return new URL(wanted);
  throw new HttpError(400, "The redirect_uri is not associated with this application.");
}

/** PKCE is optional, and GitHub has no `plain` method. */
function challengeOf(c: Context): string | undefined {
  const { code_challenge: challenge, code_challenge_method: method } = c.req.query();
  if (challenge === undefined && method === undefined) return undefined;
  if (method === "S256" && challenge?.length === 43) return challenge;
  throw new HttpError(400, "PKCE needs a code_challenge of 43 characters, and the code_challenge_method S256.");
}

function authorizePage(world: World, c: Context) {
  const buttons = usersOf(world.state).map(
    ({ login, description }) =>
      html`<button class="account" name="login" value="${login}">${login} <span class="muted">${description}</span></button>`,
  );
  return page(
    c,
    { title: `Sign in to ${APP.name}` },
    html`<h1>Sign in to ${APP.name}</h1>
      <p>Choose who to be. These accounts exist only in the sandbox, and have no passwords.</p>
      <form method="post">${buttons}</form>`,
  );
}

/** OAuth's web flow. */
export function createOAuthRoutes(world: World) {
  const codes = new Map<string, { user: Account; redirectUri: string; challenge?: string; expiresAt: number }>();

  function redeemCode(code = "", redirectUri?: string, verifier?: string): string | undefined {
    const issued = codes.get(code);
    codes.delete(code);
    if (!issued || issued.expiresAt < Date.now()) return undefined;
    if (issued.challenge !== (verifier && createHash("sha256").update(verifier).digest("base64url"))) return undefined;
    return !redirectUri || redirectUri === issued.redirectUri ? issued.user.login : undefined;
  }

  /** As on GitHub, a refresh revokes both of the old tokens. */
  function redeemRefreshToken(refreshToken: string): string | undefined {
    const grant = world.state.grants
      .filter((grant) => "login" in grant)
      .find((grant) => grant.refreshToken === refreshToken);
    world.state.grants = world.state.grants.filter((other) => other !== grant);
    return grant?.login;
  }

  return new Hono()
    .onError(showError)
    .get("/authorize", ownSiteOnly, (c) => {
      redirectTarget(world, c);
      challengeOf(c);
      return authorizePage(world, c);
    })
    .post("/authorize", ownSiteOnly, async (c) => {
      const target = redirectTarget(world, c);
      const form = await readForm(c);
      const user = found(usersOf(world.state).find(({ login }) => login === form.login));
      if (!mayAuthorize(world.state, user.login))
        throw new HttpError(404, "This App is private. Only its owner and the owner's members can authorize it.");
      const { state, redirect_uri: redirectUri = target.href } = c.req.query();
      const code = randomHex(20);
      codes.set(code, { user, redirectUri, challenge: challengeOf(c), expiresAt: Date.now() + CODE_LIFETIME_MS });
      target.searchParams.set("code", code);
      target.searchParams.set("iss", `${world.url}/login/oauth`);
      if (state) target.searchParams.set("state", state);
      return c.redirect(target);
    })
    .post("/access_token", async (c) => {
      const isJson = c.req.header("content-type")?.includes("json");
      const fields: Record<string, string | undefined> = {
        ...c.req.query(),
        ...(await (isJson ? c.req.json() : readForm(c))),
      };
      const client = basicCredentials(c.req.header("authorization")) ?? {
        user: fields.client_id,
        password: fields.client_secret,
      };
      const { clientId, clientSecret } = world.state.secrets;
      // GitHub answers these errors with 200.
      if (client.user !== clientId || client.password !== clientSecret)
        return c.json({ error: "incorrect_client_credentials" });
      const login = fields.refresh_token
        ? redeemRefreshToken(fields.refresh_token)
        : redeemCode(fields.code, fields.redirect_uri, fields.code_verifier);
      if (!login) return c.json({ error: fields.refresh_token ? "bad_refresh_token" : "bad_verification_code" });

      const token = `ghu_${randomHex(36)}`;
      const refreshToken = `ghr_${randomHex(76)}`;
      addGrant(world, { login, token, refreshToken, expiresAt: Date.now() + TOKEN_LIFETIME_SECONDS * 1000 });
      return c.json({
        access_token: token,
        expires_in: TOKEN_LIFETIME_SECONDS,
        refresh_token: refreshToken,
        token_type: "bearer",
        scope: "",
      });
    });
}

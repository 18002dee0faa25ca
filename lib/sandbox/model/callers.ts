import { verify } from "node:crypto";
import { HttpError } from "../http-error.ts";
import { APP } from "./accounts.ts";
import type { Grant, Installation, State } from "./state.ts";
import type { Store } from "./store.ts";

export type Caller =
  | { kind: "anonymous" }
  | { kind: "app" }
  | { kind: "user"; login: string; throughApp?: boolean }
  | { kind: "installation"; installation: Installation; repositoryIds?: number[] };

/** GitHub's ten minutes, plus one for clock skew. */
const LONGEST_JWT_SECONDS = 660;

export function basicCredentials(authorization = ""): { user: string; password: string } | undefined {
  const encoded = /^basic (.+)/i.exec(authorization)?.[1];
  if (!encoded) return undefined;
  const [user = "", ...password] = Buffer.from(encoded, "base64").toString().split(":");
  return { user, password: password.join(":") };
}

function isAppJwt({ secrets }: State, token: string): boolean {
  const [header, claims, signature] = token.split(".");
  if (!header || !claims || !signature) return false;
  const signed = Buffer.from(`${header}.${claims}`);
  if (!verify("RSA-SHA256", signed, secrets.privateKey, Buffer.from(signature, "base64url"))) return false;
  const { iss, exp } = JSON.parse(Buffer.from(claims, "base64url").toString()) as { iss: unknown; exp: number };
  const secondsLeft = exp - Date.now() / 1000;
  return (
    [String(APP.id), secrets.clientId].includes(String(iss)) && secondsLeft > 0 && secondsLeft <= LONGEST_JWT_SECONDS
  );
}

export function refuseIfBlocked(installation: Installation): void {
  if (installation.suspendedAt) throw new HttpError(403, "This installation has been suspended");
  if (!installation.blocksIp) return;
  const credentials = "Although you appear to have the correct authorization credentials";
  const cause = `the \`${installation.account}\` organization has an IP allow list enabled`;
  throw new HttpError(403, `${credentials}, ${cause}, and your IP address is not permitted to access this resource.`);
}

function grantee(state: State, grant: Grant): Caller | undefined {
  if ("login" in grant) return { kind: "user", login: grant.login, throughApp: true };
  const installation = state.installations.find(({ id }) => id === grant.installationId);
  if (!installation) return undefined;
  refuseIfBlocked(installation);
  return { kind: "installation", installation, repositoryIds: grant.repositoryIds };
}

export function identifyCaller(state: State, authorization: string | undefined): Caller {
  if (!authorization) return { kind: "anonymous" };
  const token = basicCredentials(authorization)?.password ?? /^(?:bearer|token) (.+)/i.exec(authorization)?.[1] ?? "";
  const login = Object.keys(state.personalTokens).find((login) => state.personalTokens[login] === token);
  if (login) return { kind: "user", login };
  const grant = state.grants.find((grant) => grant.token === token && grant.expiresAt > Date.now());
  const caller = grant && grantee(state, grant);
  if (caller) return caller;
  if (isAppJwt(state, token)) return { kind: "app" };
  throw new HttpError(401, "Bad credentials");
}

export function requireCaller<Kind extends Caller["kind"]>(
  caller: Caller,
  kind: Kind,
): Extract<Caller, { kind: Kind }> {
  if (caller.kind === kind) return caller as Extract<Caller, { kind: Kind }>;
  if (kind === "app") throw new HttpError(401, "A JSON web token could not be decoded");
  if (caller.kind === "anonymous") throw new HttpError(401, "Requires authentication");
  throw new HttpError(403, `Resource not accessible: it needs a token of the ${kind}`);
}

export function addGrant({ state, save }: Store, grant: Grant): void {
  // A user's expired grant stays for its refresh token.
  state.grants = [...state.grants.filter((kept) => "login" in kept || kept.expiresAt > Date.now()), grant];
  save();
}

// next-auth's own client uses node:http, which ignores proxies, so sign-in makes its two requests with `fetch`.
// These errors are logged. They name a status or an error code, and never quote a request or a response.

import { GITHUB_API_VERSION } from "@/lib/base/app-access.ts";
import { networkCause } from "@/lib/base/network-cause.ts";

const TIMEOUT_MS = 10_000;

type Fields = Record<string, unknown>;

function errorCode(value: unknown): string | undefined {
  return typeof value === "string" && /^\w{1,60}$/.test(value) ? value : undefined;
}

async function send(url: string, headers: Record<string, string>, body?: URLSearchParams): Promise<Fields> {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { accept: "application/json", "user-agent": "ibid", ...headers },
    body,
    cache: "no-store",
    // A redirect could take the client secret to another host.
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw new Error(`${url} did not answer: ${networkCause(error) ?? error.name}`);
  });
  const fields: Fields | null = await response.json().catch(() => null);
  // GitHub refuses a code with status 200.
  if (response.ok && fields && !fields.error) return fields;
  const detail = fields ? errorCode(fields.error) : "no JSON";
  throw new Error(`${url} answered ${response.status}${detail ? `: ${detail}` : ""}`);
}

interface Callback {
  issuer: string;
  clientId: string;
  clientSecret: string;
  redirectUri: string;
  /** The query that the browser came back with. */
  params: Fields;
  /** From the cookies that were set when the sign-in began. */
  checks: { state?: string; code_verifier?: string };
}

/** With a custom token request, next-auth compares neither `state` nor `iss`. */
export async function redeemCode({ issuer, params, checks, ...client }: Callback): Promise<string> {
  if (!checks.state || !checks.code_verifier || params.state !== checks.state)
    throw new Error("The state is not that of the sign-in which this browser began");
  // An older Enterprise Server sends none.
  if (params.iss !== undefined && params.iss !== issuer) throw new Error(`The iss is not ${issuer}. Check GITHUB_URL`);
  if (typeof params.code !== "string") throw new Error("GitHub sent no code");
  const form = new URLSearchParams({
    client_id: client.clientId,
    client_secret: client.clientSecret,
    redirect_uri: client.redirectUri,
    code: params.code,
    code_verifier: checks.code_verifier,
  });
  const { access_token: token } = await send(`${issuer}/access_token`, {}, form);
  if (typeof token !== "string") throw new Error(`${issuer}/access_token answered with no token`);
  return token;
}

export async function fetchUser(apiUrl: string, token: string): Promise<{ id: number; login: string }> {
  const headers = { authorization: `Bearer ${token}`, "x-github-api-version": GITHUB_API_VERSION };
  const { id, login } = await send(`${apiUrl}/user`, headers);
  if (typeof id !== "number" || typeof login !== "string") throw new Error(`${apiUrl}/user answered with no user`);
  return { id, login };
}

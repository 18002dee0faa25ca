import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { isIbidError, SetupError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import { loginCode, MACHINE_NAME_CHARACTERS } from "../../domain/login.ts";
import { createApi, Unreachable } from "../api.ts";
import type { ClientSettings } from "../settings.ts";

const POLL_MS = 1000;
const TIMEOUT_MS = 10_000;

export interface Grant {
  id: string;
  token: string;
  login: string;
}

/** The command polls the server and opens no port, so the browser may be on another machine. */
export async function startSignIn(url: string) {
  const secret = randomBytes(32).toString("base64url");
  const challenge = sha256(secret);
  const api = createApi({ url }, TIMEOUT_MS);
  async function poll(): Promise<Grant | null> {
    const answer = await api.call<Partial<Grant & { state: string }> | null>("POST", "/login", { secret });
    if (answer?.state === "waiting") return null;
    if (answer?.id && answer.token && answer.login) return answer as Grant;
    throw new Unreachable(`${url} answered, but not as Ibid does. Check the address.`);
  }
  // Poll once, so that a wrong URL fails before the link is printed.
  await poll();

  async function awaitApproval(seconds: number): Promise<Grant> {
    let trouble = "";
    for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; ) {
      await sleep(POLL_MS);
      try {
        const grant = await poll();
        if (grant) return grant;
        trouble = "";
      } catch (error) {
        // The approval is stored in the database, so keep polling through a server restart or a network error.
        if (!(error instanceof Unreachable || isIbidError(error, "internal_error", "rate_limited"))) throw error;
        trouble = ` ${error.message}`;
      }
    }
    throw new SetupError(`No approval came within ${seconds} s.${trouble} Run \`ibid login\` again for a new link.`);
  }

  const machine = hostname().replace(/[^\w.-]+/g, "-");
  const query = new URLSearchParams({ challenge, name: machine.slice(0, MACHINE_NAME_CHARACTERS) || "unnamed" });
  return { link: `${url}/login?${query}`, code: loginCode(challenge), awaitApproval };
}

/** Revokes a saved token at the server that issued it. Returns a warning if it may still be valid. */
export async function revokeSaved({ url, token, tokenId }: ClientSettings): Promise<string | null> {
  if (!url || !token) return null;
  const advice = `The old token was not revoked: do that at ${url}/settings#tokens.`;
  if (!tokenId) return advice;
  try {
    await createApi({ url, token }, TIMEOUT_MS).call("DELETE", `/user/tokens/${encodeURIComponent(tokenId)}`);
    return null;
  } catch (error) {
    return isIbidError(error, "unauthenticated") ? null : `${(error as Error).message} ${advice}`;
  }
}

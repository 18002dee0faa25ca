import type { MiddlewareHandler } from "hono";
import { IbidError } from "../../base/errors.ts";
import type { Operations } from "../../operations/index.ts";
import type { Api } from "./call.ts";

export type Admitted = Awaited<ReturnType<Operations["authenticate"]>>;

/** Checks a request's Authorization header, and counts the request against its token's limit. */
export type Admit = (authorization: string | undefined, repository?: unknown) => Promise<Admitted>;

export const HOW_TO_AUTHENTICATE =
  "Send an Ibid token in the header Authorization: Bearer TOKEN. Create one on this server's /settings page, or run `ibid login` and use `ibid mcp`.";

export function bearerToken(authorization: string | undefined): string {
  const token = /^Bearer\s+(\S+)$/i.exec(authorization ?? "")?.[1];
  if (!token) throw new IbidError("unauthenticated", HOW_TO_AUTHENTICATE);
  return token;
}

export function createAdmission(operations: Operations, countRequest: (tokenId: string) => void): Admit {
  return async (authorization, repository) => {
    const admitted = await operations.authenticate(bearerToken(authorization), repository);
    countRequest(admitted.tokenId);
    return admitted;
  };
}

export function requireToken(admit: Admit): MiddlewareHandler<Api> {
  return async (call, next) => {
    call.set("actor", (await admit(call.req.header("authorization"))).actor);
    call.header("cache-control", "no-store");
    await next();
  };
}

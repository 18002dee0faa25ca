import { z } from "@hono/zod-openapi";
import { httpStatusByCode, IbidError, isIbidError } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import { isDiskFull } from "../../db/disk-full.ts";
import { isDatabaseUnreachable } from "../../db/unreachable.ts";
import { levels } from "../../domain/policy.ts";
import { errorCode } from "../../domain/responses.ts";

/** An error response, after RFC 9457. */
export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: errorCode,
  detail: z.string().describe("What is wrong, and what to do about it."),
  blockedBy: z.enum(levels).optional().describe("With `policy_blocked`: the highest level that blocks."),
});

/** An unexpected error is logged under `message`, and its details are hidden from the caller. */
export function explainFailure(thrown: unknown, log: Log, message: string): IbidError {
  if (!isIbidError(thrown) || thrown.code === "github_unavailable") log.error({ error: thrown }, message);
  if (isIbidError(thrown)) return thrown;
  if (isDiskFull(thrown))
    return new IbidError("internal_error", "The database's disk is full. The operator must make room.");
  if (isDatabaseUnreachable(thrown)) {
    const detail = "Ibid cannot reach its database. Try again shortly, or tell its operator.";
    return new IbidError("database_unavailable", detail, { retryAfterSeconds: 5 });
  }
  return new IbidError("internal_error", "Ibid failed to answer. Try again; the cause is in the server's log.");
}

export function problemResponse(thrown: unknown, log: Log): Response {
  const error = explainFailure(thrown, log, "a request failed");
  const status = httpStatusByCode[error.code];
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (error.retryAfterSeconds) headers.set("retry-after", `${error.retryAfterSeconds}`);
  if (status === 401) headers.set("www-authenticate", "Bearer");
  return new Response(JSON.stringify(problemOf(error)), { status, headers });
}

export function problemOf({ code, message, blockedBy }: IbidError) {
  const status = httpStatusByCode[code];
  return { type: `urn:ibid:error:${code}`, title: code.replaceAll("_", " "), status, code, detail: message, blockedBy };
}

import { httpStatusByCode, IbidError, isIbidError } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import { isDiskFull } from "../../db/disk-full.ts";
import { isDatabaseUnreachable } from "../../db/unreachable.ts";

/** An error that Ibid did not mean is logged under `message`, and the caller is told nothing of it. */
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

/** RFC 9457. */
export function problemResponse(thrown: unknown, log: Log): Response {
  const error = explainFailure(thrown, log, "a request failed");
  const status = httpStatusByCode[error.code];
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (error.retryAfterSeconds) headers.set("retry-after", `${error.retryAfterSeconds}`);
  if (status === 401) headers.set("www-authenticate", "Bearer");
  const problem = {
    type: `urn:ibid:error:${error.code}`,
    title: error.code.replaceAll("_", " "),
    status,
    code: error.code,
    detail: error.message,
    blockedBy: error.blockedBy,
  };
  return new Response(JSON.stringify(problem), { status, headers });
}

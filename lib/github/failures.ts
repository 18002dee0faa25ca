import { IbidError, isIbidError } from "../base/errors.ts";
import { networkCause } from "../base/network-cause.ts";

type Headers = Record<string, string | undefined>;

/** As Octokit throws it. A GraphQL error has its headers beside the response. */
interface Failure {
  message?: string;
  headers?: Headers;
  request?: { method?: string; url?: string };
  response?: { status?: number; headers?: Headers; data?: { message?: string } };
  cause?: { name?: string };
}

const DEFAULT_WAIT_SECONDS = 60;
/** No limit of GitHub's lasts longer, so a longer wait comes from a wrong clock. */
const LONGEST_WAIT_SECONDS = 3600;

/** The HTTP status in Octokit's error, or in the one that `unavailable` wrapped it in. */
export function statusOf(error: unknown): number | undefined {
  return (error as Failure | undefined)?.response?.status ?? (error as { cause?: Failure })?.cause?.response?.status;
}

/** GitHub's own words for a 403 that no waiting will end, such as that of an IP allow list or a missing permission. */
export function refusalOf(error: unknown): string | undefined {
  const failure = (isIbidError(error) ? error.cause : error) as Failure | undefined;
  if (failure?.response?.status !== 403 || retryAfterOf(failure)) return undefined;
  return failure.response.data?.message ?? "Forbidden";
}

/** The method and path of the request that failed. */
export function routeOf(error: unknown): string | undefined {
  const { method, url } = (error as Failure).request ?? {};
  return url && `${method} ${new URL(url).pathname}`;
}

export function unavailable(cause: unknown): IbidError {
  const retryAfterSeconds = retryAfterOf(cause);
  if (retryAfterSeconds) return mustWait(retryAfterSeconds, cause);
  return new IbidError("github_unavailable", describeFailure(cause), {
    cause,
    isAccountRefused: refusalOf(cause) !== undefined,
  });
}

function describeFailure(failure: unknown): string {
  const status = statusOf(failure);
  // GitHub's message can hold this server's address, so only the operator sees it.
  if (status === 403)
    return "GitHub refuses Ibid access to this account, as it does for an IP allow list or a missing permission. The operator can see missing permissions on /admin, and other reasons on /admin/installations.";
  if (status === 401) return "GitHub answered 401. The operator should check APP_ID and PRIVATE_KEY.";
  if (status) return `GitHub answered ${status}. Try again shortly.`;
  const cause = networkCause(failure);
  return `GitHub did not answer${cause ? ` (${cause})` : ""}. Try again shortly.`;
}

export function mustWait(retryAfterSeconds: number, cause?: unknown): IbidError {
  const wait = retryAfterSeconds > 90 ? `${Math.ceil(retryAfterSeconds / 60)} minutes` : `${retryAfterSeconds} s`;
  const detail = `GitHub's rate limit is reached. Try again in ${wait}.`;
  return new IbidError("github_unavailable", detail, { cause, retryAfterSeconds });
}

/** How long a rate limit asks to wait, in seconds. */
export function retryAfterOf(error: unknown): number | undefined {
  const { message = "", response, headers = response?.headers ?? {} } = error as Failure;
  const { "retry-after": after, "x-ratelimit-remaining": left, "x-ratelimit-reset": reset } = headers;
  if (Number(after) > 0) return Math.min(Math.ceil(Number(after)), LONGEST_WAIT_SECONDS);
  if (left === "0" && Number(reset) > 0) return secondsUntil(Number(reset));
  return response?.status === 429 || /rate limit/i.test(message) ? DEFAULT_WAIT_SECONDS : undefined;
}

/** GitHub gives the end of a limit in seconds since 1970. */
export function secondsUntil(reset: number): number {
  return Math.min(Math.max(1, Math.ceil(reset - Date.now() / 1000)), LONGEST_WAIT_SECONDS);
}

/** A 5xx or a lost connection, which Octokit reports as 500. Not a timeout: the caller has waited long enough. */
export function isTransient(error: unknown): boolean {
  const { status = 0, cause } = error as Failure & { status?: number };
  return status >= 500 && cause?.name !== "TimeoutError" && !retryAfterOf(error);
}

/** GraphQL answers 200 to a rate limit and to its own faults too, and those must not be read as "no access". */
export function isRefusedQuery(error: { errors?: { type?: string; extensions?: { code?: string } }[] }): boolean {
  const refusals = ["FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND", "undefinedField"];
  return error.errors?.every(({ type, extensions }) => refusals.includes(type ?? extensions?.code ?? "")) ?? false;
}

/** For a part of an answer that can be left out while GitHub fails. */
export function unlessUnavailable<Value>(answer: Promise<Value>): Promise<Value | undefined> {
  return answer.catch((error) => {
    if (isIbidError(error, "github_unavailable")) return undefined;
    throw error;
  });
}

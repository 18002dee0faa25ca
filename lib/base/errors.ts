export const httpStatusByCode = {
  invalid_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  policy_blocked: 403,
  not_found: 404,
  billing_entity_required: 409,
  conflict: 409,
  too_large: 413,
  secret_detected: 422,
  control_token: 422,
  sensitive_data: 422,
  sensitive_path: 422,
  not_durable: 422,
  citation_required: 422,
  citation_not_found: 422,
  ref_not_found: 422,
  fact_stale: 422,
  rate_limited: 429,
  internal_error: 500,
  github_unavailable: 503,
  database_unavailable: 503,
  not_configured: 503,
} as const;

export type ErrorCode = keyof typeof httpStatusByCode;

type RefusalOptions = ErrorOptions & { retryAfterSeconds?: number; blockedBy?: string; isAccountRefused?: boolean };

/** An error to show to the caller. Its message says what to do. */
export class IbidError extends Error {
  override readonly name = "IbidError";
  readonly code: ErrorCode;
  readonly retryAfterSeconds: number | undefined;
  /** For `policy_blocked`: the highest level that blocks. */
  readonly blockedBy: string | undefined;
  /** For `github_unavailable`: a refusal or a rate limit, as opposed to an outage. */
  readonly concernsOneAccount: boolean;

  constructor(code: ErrorCode, detail: string, options: RefusalOptions = {}) {
    super(detail, options);
    this.code = code;
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.blockedBy = options.blockedBy;
    this.concernsOneAccount =
      code === "github_unavailable" && Boolean(options.isAccountRefused || options.retryAfterSeconds);
  }
}

/** Compares the name and not `instanceof`, because each Next bundle has its own copy of the class. */
export function isIbidError(error: unknown, ...codes: ErrorCode[]): error is IbidError {
  if (!(error instanceof Error) || error.name !== "IbidError") return false;
  return codes.length === 0 || codes.includes((error as IbidError).code);
}

/** True for a client error, which a retry would not fix. */
export function isRefusal(error: unknown): error is IbidError {
  return isIbidError(error) && httpStatusByCode[error.code] < 500 && error.code !== "conflict";
}

/** Thrown by `withTimeout`. The work continues in the background, so a retry may find it done. */
export class TimedOut extends Error {}

/** Something that the operator must fix before Ibid can start. Its message names the fix. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

export function errorCodeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

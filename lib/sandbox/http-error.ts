export type ErrorStatus = 400 | 401 | 403 | 404 | 405 | 409 | 422;

/** An error response, with the status and message that GitHub would give. */
export class HttpError extends Error {
  readonly status: ErrorStatus;

  constructor(status: ErrorStatus, message: string) {
    super(message);
    this.status = status;
  }
}

export function found<T>(value: T | null | undefined): T {
  if (value === undefined || value === null) throw new HttpError(404, "Not Found");
  return value;
}

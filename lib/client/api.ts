import { type ErrorCode, errorCodeOf, httpStatusByCode, IbidError } from "../base/errors.ts";
import { networkCause } from "../base/network-cause.ts";
import { type Incoming, send } from "./send.ts";

/** The server did not respond, or the response was not Ibid's. */
export class Unreachable extends Error {
  override readonly name = "Unreachable";
}

export interface Api {
  /** `path` is under /api/v1. A Buffer is sent raw, any other body as JSON. An error response throws `IbidError`. */
  call<Answer>(method: string, path: string, body?: unknown): Promise<Answer>;
  /** Like `call`, but returns the response as a stream. */
  open(method: string, path: string, body?: unknown): Promise<Incoming>;
}

export function createApi({ url, token }: { url: string; token?: string }, timeoutMs = 60_000): Api {
  function unreachable(cause: unknown): Unreachable {
    const why = networkCause(cause) ?? errorCodeOf(cause) ?? (cause as Error).message;
    return new Unreachable(`Ibid at ${url} did not answer (${why}).`, { cause });
  }

  const notIbid = ({ statusCode }: Incoming) =>
    new Unreachable(`${url} answered ${statusCode}, but not as Ibid does. Check the address.`);

  async function readJson(response: Incoming): Promise<unknown> {
    const chunks = await response.toArray().catch((error) => Promise.reject(unreachable(error)));
    try {
      return response.statusCode === 204 ? undefined : JSON.parse(Buffer.concat(chunks).toString());
    } catch {
      throw notIbid(response);
    }
  }

  async function open(method: string, path: string, body?: unknown): Promise<Incoming> {
    const isRaw = Buffer.isBuffer(body);
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body !== undefined && { "content-type": isRaw ? "application/octet-stream" : "application/json" }),
    };
    const outgoing = { method, headers, body: isRaw ? body : JSON.stringify(body), timeoutMs };
    const response = await send(`${url}/api/v1${path}`, outgoing).catch((error) => Promise.reject(unreachable(error)));
    if ((response.statusCode ?? 500) < 300) return response;
    const { code = "", detail, blockedBy } = ((await readJson(response)) ?? {}) as Record<string, string | undefined>;
    if (!detail) throw notIbid(response);
    const known = Object.hasOwn(httpStatusByCode, code) ? (code as ErrorCode) : "internal_error";
    throw new IbidError(known, detail, {
      blockedBy,
      retryAfterSeconds: Number(response.headers["retry-after"]) || undefined,
    });
  }

  return {
    open,
    call: async <Answer>(...request: Parameters<Api["open"]>) => (await readJson(await open(...request))) as Answer,
  };
}

import { errorCodeOf } from "../base/errors.ts";
import { networkCause } from "../base/network-cause.ts";
import { formatBytes } from "../domain/limits.ts";
import { ModelError, type Provider } from "./provider.ts";

interface Bounds {
  /** The timeout for all requests together. */
  timeoutMs: number;
  maxBytes: number;
}

/**
 * A `fetch` limited to the provider's URL, with no redirects, a timeout and a size limit. It returns a buffered 2xx
 * response or throws `ModelError`.
 */
export function confinedFetch(provider: Provider, { timeoutMs, maxBytes }: Bounds): typeof fetch {
  const signal = AbortSignal.timeout(timeoutMs);
  return async (url, init) => {
    if (!`${url}`.startsWith(`${provider.baseUrl}/`)) throw new ModelError("A request was not for the provider's URL.");
    try {
      const response = await fetch(url, { ...init, redirect: "manual", signal });
      if (response.ok) return new Response(await readBody(response, maxBytes), { headers: response.headers });
      await response.body?.cancel();
      throw new ModelError(explainStatus(response.status, provider));
    } catch (error) {
      if (error instanceof ModelError) throw error;
      if (signal.aborted) throw new ModelError(`The provider did not answer within ${timeoutMs / 1000} s.`);
      const cause = networkCause(error) ?? errorCodeOf((error as Error).cause);
      throw new ModelError(
        `The provider could not be reached${cause ? ` (${cause})` : ""}. Check the URL, as seen from Ibid's server.`,
      );
    }
  };
}

async function readBody(response: Response, maxBytes: number): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > maxBytes) throw new ModelError(`The provider's answer is past the limit of ${formatBytes(maxBytes)}.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function explainStatus(status: number, { apiKey }: Provider): string {
  if (status < 400) return `The provider redirects (${status}), which Ibid does not follow. Use the final URL.`;
  if (status === 401 || status === 403) {
    return apiKey
      ? `The provider refused the key (${status}). Check the key, and what it may do.`
      : `The provider wants a key (${status}). Enter one: a saved key goes only to the URL that it was saved for.`;
  }
  if (status === 404)
    return "The provider has no such path or model (404). Check the name, and the URL, which usually ends in /v1.";
  if (status === 429) return "The provider's rate limit or quota is used up (429).";
  return `The provider answered with an error (${status}). Its own log may say why.`;
}

import type { Octokit } from "@octokit/rest";
import { LRUCache } from "lru-cache";
import { statusOf } from "./failures.ts";

type Response = Awaited<ReturnType<Octokit["request"]>>;

const MAX_BYTES = 64 * 2 ** 20;

/** Spread into a request's parameters to cache its response. Not for the text of comments. */
export const CACHED = { request: { cached: true } };

/** The same for a page of a list. Its items keep only these fields, since a whole page takes over 100 kB. */
export const cachedWith = (...fields: string[]) => ({ request: { cached: true, fields } });

/** Revalidates each cached response by its ETag. A 304 does not count against the rate limit. */
export function createEtagCache(): (octokit: Octokit, callerKey: string) => void {
  const responses = new LRUCache<string, Response>({
    maxSize: MAX_BYTES,
    sizeCalculation: (response) => JSON.stringify(response).length,
  });
  return (octokit, callerKey) =>
    octokit.hook.wrap("request", async (request, options) => {
      if (options.method !== "GET" || !options.request?.cached) return request(options);
      const key = `${callerKey} ${octokit.request.endpoint.parse(options).url}`;
      const cached = responses.get(key);
      if (cached) options.headers["if-none-match"] = cached.headers.etag;
      try {
        const response = await request(options);
        const fields: string[] | undefined = options.request.fields;
        const pick = (item: Record<string, unknown>) =>
          Object.fromEntries((fields ?? []).map((key) => [key, item[key]]));
        if (fields) response.data = response.data.map(pick);
        if (response.headers.etag) responses.set(key, response);
        return response;
      } catch (error) {
        if (cached && statusOf(error) === 304) return cached;
        throw error;
      }
    });
}

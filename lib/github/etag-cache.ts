import type { Octokit } from "@octokit/rest";
import { LRUCache } from "lru-cache";
import { statusOf } from "./failures.ts";

/** Spread into a request's parameters to cache its response. Not for large pages, nor for the text of comments. */
export const CACHED = { request: { cached: true } };

/** Revalidates each cached response by its ETag. A 304 does not count against the rate limit. */
export function createEtagCache(): (octokit: Octokit, callerKey: string) => void {
  const responses = new LRUCache<string, Awaited<ReturnType<Octokit["request"]>>>({ max: 5000 });
  return (octokit, callerKey) =>
    octokit.hook.wrap("request", async (request, options) => {
      if (options.method !== "GET" || !options.request?.cached) return request(options);
      const key = `${callerKey} ${octokit.request.endpoint.parse(options).url}`;
      const cached = responses.get(key);
      if (cached) options.headers["if-none-match"] = cached.headers.etag;
      try {
        const response = await request(options);
        if (response.headers.etag) responses.set(key, response);
        return response;
      } catch (error) {
        if (cached && statusOf(error) === 304) return cached;
        throw error;
      }
    });
}

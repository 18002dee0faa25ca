import { channel } from "node:diagnostics_channel";
import type { MiddlewareHandler } from "hono";

interface Message {
  headers: Record<string, string>;
  body: string;
}

export type Traffic =
  | { request: Message & { method: string; url: string }; response: Message & { status: number } }
  | { webhook: { event: string; body: string } };

/** A diagnostics channel, so that an observer also sees a sandbox that it did not start, such as the demo's. */
export const TRAFFIC_CHANNEL = "ibid:sandbox:traffic";

const traffic = channel(TRAFFIC_CHANNEL);

export function reportTraffic(message: Traffic): void {
  traffic.publish(message);
}

/** Reports each request with its response, except those that closing the sandbox cuts short. */
export function reportExchanges(closing: AbortSignal): MiddlewareHandler {
  return async (c, next) => {
    if (!traffic.hasSubscribers) return next();
    const request = { method: c.req.method, url: c.req.url, headers: c.req.header(), body: await c.req.text() };
    await next();
    const { status, headers } = c.res;
    const response = { status, headers: Object.fromEntries(headers), body: await c.res.clone().text() };
    if (!closing.aborted) reportTraffic({ request, response });
  };
}

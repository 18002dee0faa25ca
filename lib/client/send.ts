import type { IncomingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import { followProxyVariables, mayNeedProxy } from "../base/proxy.ts";

export type Incoming = Readable & { statusCode?: number; headers: IncomingHttpHeaders };

interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body: Buffer | string | undefined;
  /** The longest silence. */
  timeoutMs: number;
}

/** Follows no redirect, which would take the token along. */
export function send(url: string, outgoing: Outgoing): Promise<Incoming> {
  return (mayNeedProxy(url) ? sendWithUndici : sendDirectly)(url, outgoing);
}

/** node:http knows no proxy, but loads much faster than fetch or undici. */
async function sendDirectly(url: string, { method, headers, body, timeoutMs }: Outgoing): Promise<Incoming> {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers, timeout: timeoutMs }, resolve);
    outgoing.on("timeout", () => outgoing.destroy(new Error(`timed out after ${timeoutMs / 1000} s`)));
    outgoing.on("error", reject);
    outgoing.end(body);
  });
}

async function sendWithUndici(url: string, { timeoutMs, ...options }: Outgoing): Promise<Incoming> {
  await followProxyVariables();
  const { request } = await import("undici");
  const timeouts = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
  const { body, statusCode, headers } = await request(url, { ...options, ...timeouts });
  // Undici's own stream ignores `setEncoding`.
  return Object.assign(Readable.from(body, { objectMode: false }), { statusCode, headers });
}

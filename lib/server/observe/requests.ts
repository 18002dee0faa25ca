import { randomUUID } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { type Log, withLogFields } from "../../base/log.ts";
import type { Metrics } from "./metrics.ts";

const routes = new WeakMap<ServerResponse, string>();
const probes = ["/healthz", "/readyz", "/metrics"];

/** Logs and metrics name a route's pattern and never its URL, where a query may hold a token or a memory's text. */
export function nameRoute(response: ServerResponse, pattern: string): void {
  routes.set(response, pattern);
}

/** Reuses a proxy's request id or GitHub's delivery id. No token matches the pattern. */
function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers["x-request-id"] ?? headers["x-github-delivery"];
  return typeof given === "string" && /^[a-z\d.-]{1,64}$/i.test(given) ? given : randomUUID();
}

/** Gives each request an id, for its response header and for every line that it logs. */
export function observeRequests(answer: RequestListener, log: Log, metrics: Metrics | undefined): RequestListener {
  return (request, response) => {
    const startedAt = performance.now();
    const requestId = requestIdOf(request);
    response.setHeader("x-request-id", requestId);
    response.once("close", () => {
      const elapsed = performance.now() - startedAt;
      const route = routes.get(response) ?? "unknown";
      // 499 is what proxies log when the client has gone first.
      const labels = { method: `${request.method}`, route, status: response.headersSent ? response.statusCode : 499 };
      metrics?.observeRequest(labels, elapsed / 1000);
      const level = probes.includes(route) && labels.status === 200 ? "debug" : "info";
      log[level]({ requestId, ...labels, ms: Math.round(elapsed) }, "a request was answered");
    });
    withLogFields({ requestId }, () => answer(request, response));
  };
}

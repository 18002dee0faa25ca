import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { Config } from "../base/config.ts";
import { errorCodeOf, SetupError } from "../base/errors.ts";

const DRAIN_MS = 10_000;
const IDLE_CHECK_MS = 50;
/** Longer than load balancers keep an idle connection, so that none is closed just as it is reused. */
const KEEP_ALIVE_MS = 75_000;

export async function listen({ port, host }: Config) {
  let answer: RequestListener = (_, response) =>
    response.writeHead(503, { "retry-after": "5" }).end("Ibid is starting.\n");
  const http = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (!http.listening) response.setHeader("connection", "close");
    answer(request, response);
  });
  try {
    await once(http.listen(port, host), "listening");
  } catch (error) {
    const cause = errorCodeOf(error) === "EADDRINUSE" ? "it is in use" : errorCodeOf(error);
    throw new SetupError(`Cannot listen on port ${port} of ${host}: ${cause}. Choose another with --port or --host.`);
  }
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host.includes(":") ? `[${host}]` : host;
  return {
    url: `http://${name}:${(http.address() as AddressInfo).port}`,
    answerWith(next: RequestListener) {
      answer = next;
    },
    /** Stops accepting connections, and gives requests in flight `DRAIN_MS` to finish. */
    async stop() {
      if (!http.listening) return;
      const idleCheck = setInterval(() => http.closeIdleConnections(), IDLE_CHECK_MS);
      const timer = setTimeout(() => http.closeAllConnections(), DRAIN_MS);
      await once(http.close(), "close");
      clearInterval(idleCheck);
      clearTimeout(timer);
    },
  };
}

import { readFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { routePath } from "hono/route";
import type { Config } from "../base/config.ts";
import { IbidError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { packagePath } from "../base/package-path.ts";
import type { Db } from "../db/database.ts";
import { addRequests } from "../db/request-counts.ts";
import { WEBHOOK_PATH } from "../domain/setup.ts";
import { createAdmission } from "./api/admission.ts";
import { COPILOT_PATH, copilotRoutes } from "./api/copilot-routes.ts";
import { openApiDocument } from "./api/openapi.ts";
import { problemResponse } from "./api/problem.ts";
import { createRateLimit } from "./api/rate-limit.ts";
import { apiRoutes } from "./api/routes.ts";
import { mcpEndpoint } from "./mcp/endpoint.ts";
import { noOAuthResponse, oauthPaths } from "./no-oauth.ts";
import type { Metrics } from "./observe/metrics.ts";
import { nameRoute, observeRequests } from "./observe/requests.ts";
import { probeRoutes } from "./observe/routes.ts";
import type { Pages } from "./pages.ts";
import type { App } from "./start-app.ts";
import { receiveWebhook } from "./webhooks/receive.ts";

export interface Served {
  config: Config;
  log: Log;
  db: Db;
  app: App | undefined;
  pages: Pages | undefined;
  metrics: Metrics | undefined;
}

const notPages = /^\/(?:api\/(?!auth\/)|agents\/|(?:healthz|readyz|metrics|client\.tgz|mcp\/?)(?:$|\?))/;

/** Hono serves the API, MCP, webhooks and probes, several times faster than Next would. Next gets everything else. */
export function createRequestListener({ config, log, db, app, pages, metrics }: Served): RequestListener {
  const hono = new Hono<{ Bindings: HttpBindings }>();
  hono.onError((error) => problemResponse(error, log));
  hono.notFound(({ req }) =>
    oauthPaths.test(req.path)
      ? noOAuthResponse()
      : problemResponse(new IbidError("not_found", "No such route. The API is under /api/v1."), log),
  );
  hono.use(async (call, next) => {
    await next();
    nameRoute(call.env.outgoing, routePath(call));
  });
  hono.route("/", probeRoutes({ config, db, app, metrics }));
  hono.get("/api/v1/openapi.json", (call) => call.json(openApiDocument()));
  // Without no-cache, npm could install its cached copy after the server is upgraded.
  const tarball = { "content-type": "application/gzip", "cache-control": "no-cache" };
  hono.get("/client.tgz", async (call) => call.body(await readFile(packagePath("dist", "client.tgz")), 200, tarball));
  if (app) {
    const { context, operations, webhookSecret } = app;
    const { clock, publicUrl, relay } = context;
    const share = config.databaseUrl ? addRequests.bind(null, db) : undefined;
    // REST and MCP share one rate limit for each token.
    const countRequest = createRateLimit(config.requestsPerMinute, clock, share);
    const admit = createAdmission(operations, countRequest);
    hono.on("ALL", ["/mcp", "/mcp/"], mcpEndpoint({ operations, admit, countRequest, publicUrl, relay, log }));
    hono.post(WEBHOOK_PATH, async (call) => {
      await receiveWebhook(context, webhookSecret, call.env.incoming);
      return call.body(null, 202, { "content-length": "0" });
    });
    hono.route("/api/v1", apiRoutes(operations, admit));
    hono.route(COPILOT_PATH, copilotRoutes(operations, admit));
  } else {
    hono.on("ALL", ["/api/*", "/agents/*", "/mcp/*"], () => {
      throw new IbidError(
        "not_configured",
        `No GitHub App is configured. The operator must open the set-up link that Ibid printed, or set ${config.missing.join(", ")}.`,
      );
    });
  }

  const answerWithHono = getRequestListener(hono.fetch, { overrideGlobalObjects: false });
  const answer: RequestListener = (request, response) => {
    const { url = "" } = request;
    const handle = pages && !notPages.test(url) && !oauthPaths.test(url) ? pages.handle : answerWithHono;
    handle(request, response).catch((error) => {
      log.error({ error }, "a request failed");
      response.destroy();
    });
  };
  return observeRequests(answer, log, metrics);
}

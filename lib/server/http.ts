import type { RequestListener } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import type { Config } from "../base/config.ts";
import { IbidError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import type { Db } from "../db/database.ts";
import type { Context } from "../operations/context.ts";
import type { Operations } from "../operations/index.ts";
import { createAdmission } from "./api/admission.ts";
import { COPILOT_PATH, copilotRoutes } from "./api/copilot-routes.ts";
import { problemResponse } from "./api/problem.ts";
import { createRateLimit } from "./api/rate-limit.ts";
import { apiRoutes } from "./api/routes.ts";
import { mcpEndpoint } from "./mcp/endpoint.ts";
import { openApiDocument } from "./openapi/document.ts";
import type { Pages } from "./pages.ts";
import { receiveWebhook } from "./webhooks/receive.ts";

export interface Served {
  config: Config;
  log: Log;
  db: Db;
  app: { context: Context; operations: Operations; webhookSecret: string } | undefined;
  pages: Pages | undefined;
}

const notPages = /^\/(?:api\/(?!auth\/)|agents\/|(?:healthz|readyz|mcp\/?)(?:$|\?))/;

/** Hono answers programs, being several times faster at it than Next, which gets everything else. */
export function createRequestListener({ config, log, db, app, pages }: Served): RequestListener {
  const hono = new Hono<{ Bindings: HttpBindings }>();
  hono.onError((error) => problemResponse(error, log));
  hono.notFound(() => problemResponse(new IbidError("not_found", "No such route. The API is under /api/v1."), log));
  hono.get("/healthz", (call) => call.json({ status: "ok" }));
  hono.get("/readyz", async (call) => {
    const ready = await db.$queryRaw`SELECT 1`.then(Boolean, () => false);
    return call.json({ status: ready ? "ok" : "database unreachable", missing: config.missing }, ready ? 200 : 503);
  });
  hono.get("/api/v1/openapi.json", (call) => call.json(openApiDocument()));
  if (app) {
    hono.post("/api/github/webhooks", async (call) => {
      await receiveWebhook(app.context, app.webhookSecret, call.env.incoming);
      return call.body(null, 202);
    });
    // One count for a token, whichever way it comes in.
    const countRequest = createRateLimit(config.requestsPerMinute, app.context.clock);
    const admit = createAdmission(app.operations, countRequest);
    hono.on(
      "ALL",
      ["/mcp", "/mcp/"],
      mcpEndpoint({ operations: app.operations, admit, countRequest, publicUrl: app.context.publicUrl, log }),
    );
    hono.route("/api/v1", apiRoutes(app.operations, admit));
    hono.route(COPILOT_PATH, copilotRoutes(app.operations, admit));
  } else {
    hono.on("ALL", ["/api/*", "/agents/*", "/mcp/*"], () => {
      throw new IbidError(
        "not_configured",
        `No GitHub App is configured. The operator must set ${config.missing.join(", ")}.`,
      );
    });
  }

  const answerProgram = getRequestListener(hono.fetch, { overrideGlobalObjects: false });
  return (request, response) => {
    const answer = pages && !notPages.test(request.url ?? "") ? pages.handle : answerProgram;
    answer(request, response).catch((error) => {
      log.error({ error }, "a request failed");
      response.destroy();
    });
  };
}

import { Hono } from "hono";
import type { Operations } from "../../operations/index.ts";
import { type Api, body, query, repository } from "./call.ts";

export function learningRoutes(operations: Operations): Hono<Api> {
  const api = new Hono<Api>().basePath("/repos/:owner/:name");
  api.get("/suggestions", async (call) =>
    call.json(await operations.listSuggestions(call.var.actor, repository(call), query(call))),
  );
  api.post("/suggestions/approve", async (call) =>
    call.json(await operations.approveSuggestions(call.var.actor, repository(call), await body(call))),
  );
  api.post("/suggestions/reject", async (call) =>
    call.json(await operations.rejectSuggestions(call.var.actor, repository(call), await body(call))),
  );
  api.get("/activity", async (call) =>
    call.json(await operations.listActivity(call.var.actor, repository(call), query(call))),
  );
  api.get("/backfill", async (call) => call.json(await operations.getBackfill(call.var.actor, repository(call))));
  api.post("/backfill", async (call) =>
    call.json(await operations.startBackfill(call.var.actor, repository(call), await body(call)), 202),
  );
  return api;
}

import { Hono } from "hono";
import type { Operations } from "../../operations/index.ts";
import { type Api, body, param, query } from "./call.ts";

/** The server's own settings and state. */
export function operatorRoutes(operations: Operations): Hono<Api> {
  const api = new Hono<Api>();
  const model = "/admin/model";
  api.get(model, async (call) => call.json(await operations.getModel(call.var.actor)));
  api.put(model, async (call) => call.json(await operations.chooseModel(call.var.actor, await body(call))));
  api.delete(model, async (call) => {
    await operations.removeModel(call.var.actor, query(call));
    return call.body(null, 204);
  });
  api.post(`${model}/list`, async (call) => call.json(await operations.listModels(call.var.actor, await body(call))));
  api.get("/admin/installations", async (call) =>
    call.json(await operations.listInstallations(call.var.actor, query(call))),
  );
  api.post("/admin/catch-up", async (call) => {
    await operations.startCatchUp(call.var.actor);
    return call.body(null, 202);
  });
  api.get("/admin/jobs", async (call) => call.json(await operations.listFailedJobs(call.var.actor, query(call))));
  api.post("/admin/jobs/:id/retry", async (call) => {
    await operations.retryJob(call.var.actor, param(call, "id"));
    return call.body(null, 202);
  });
  api.delete("/admin/jobs/:id", async (call) => {
    await operations.dismissJob(call.var.actor, param(call, "id"));
    return call.body(null, 204);
  });
  return api;
}

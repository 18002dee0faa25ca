import { Hono } from "hono";
import type { Operations } from "../../operations/index.ts";
import { type Api, body } from "./call.ts";

/** The server's own settings. */
export function operatorRoutes(operations: Operations): Hono<Api> {
  const api = new Hono<Api>();
  const model = "/admin/model";
  api.get(model, async (call) => call.json(await operations.getModel(call.var.actor)));
  api.put(model, async (call) => call.json(await operations.chooseModel(call.var.actor, await body(call))));
  api.delete(model, async (call) => {
    await operations.removeModel(call.var.actor);
    return call.body(null, 204);
  });
  api.post(`${model}/list`, async (call) => call.json(await operations.listModels(call.var.actor, await body(call))));
  return api;
}

import { Hono } from "hono";
import type { Operations } from "../../operations/index.ts";
import { type Api, body, param } from "./call.ts";

/** What the MCP tools need beyond the other routes, for the server on stdio. */
export function agentRoutes(operations: Operations): Hono<Api> {
  const api = new Hono<Api>();
  api.post("/votes", async (call) => {
    await operations.voteByIdOrText(call.var.actor, await body(call));
    return call.body(null, 204);
  });
  api.post("/memories/:id/forget", async (call) =>
    call.json(await operations.forgetMemory(call.var.actor, param(call, "id"))),
  );
  api.get("/user/approval", async (call) => call.json(await operations.getApproval(call.var.actor)));
  return api;
}

import { Hono } from "hono";
import { IbidError } from "../../base/errors.ts";
import type { Operations } from "../../operations/index.ts";
import { adminRoutes } from "./admin-routes.ts";
import { type Admit, requireToken } from "./admission.ts";
import { agentRoutes } from "./agent-routes.ts";
import { type Api, body, query, repository } from "./call.ts";
import { importRoutes } from "./import-routes.ts";
import { learningRoutes } from "./learning-routes.ts";
import { loginRoutes } from "./login-routes.ts";
import { noteRoutes } from "./note-routes.ts";
import { operatorRoutes } from "./operator-routes.ts";

/** /api/v1. A route makes one call and formats its answer. */
export function apiRoutes(operations: Operations, admit: Admit): Hono<Api> {
  const api = new Hono<Api>();

  // Ahead of the check of the token, since its caller has none yet.
  api.route("/", loginRoutes(operations));

  api.use(requireToken(admit));

  const facts = "/repos/:owner/:name/facts";
  api.post(facts, async (call) => {
    const stored = await operations.storeFact(call.var.actor, repository(call), await body(call));
    return call.json(stored, stored.outcome === "created" ? 201 : 200);
  });
  api.get(facts, async (call) => call.json(await operations.listFacts(call.var.actor, repository(call), query(call))));
  api.delete(facts, async (call) => call.json(await operations.deleteAllFacts(call.var.actor, repository(call))));

  const preferences = "/user/preferences";
  api.post(preferences, async (call) => {
    const stored = await operations.storePreference(call.var.actor, await body(call));
    return call.json(stored, stored.outcome === "created" ? 201 : 200);
  });
  api.get(preferences, async (call) => call.json(await operations.listPreferences(call.var.actor, query(call))));
  api.delete(preferences, async (call) => call.json(await operations.deleteAllPreferences(call.var.actor)));

  api.get("/memories/:id", async (call) =>
    call.json(await operations.getMemory(call.var.actor, call.req.param("id"), query(call))),
  );
  api.patch("/memories/:id", async (call) =>
    call.json(await operations.editMemory(call.var.actor, call.req.param("id"), await body(call))),
  );
  api.delete("/memories/:id", async (call) => {
    await operations.deleteMemory(call.var.actor, call.req.param("id"));
    return call.body(null, 204);
  });
  api.post("/memories/:id/votes", async (call) => {
    await operations.voteOnMemory(call.var.actor, call.req.param("id"), await body(call));
    return call.body(null, 204);
  });
  api.post("/memories/:id/confirm", async (call) =>
    call.json(await operations.confirmMemory(call.var.actor, call.req.param("id"), await body(call))),
  );

  api.post("/memories/:id/reject", async (call) => {
    await operations.rejectMemory(call.var.actor, call.req.param("id"), await body(call));
    return call.body(null, 204);
  });
  api.delete("/memories/:id/wordings", async (call) => {
    await operations.deleteWordings(call.var.actor, call.req.param("id"));
    return call.body(null, 204);
  });

  api.post("/recall", async (call) => call.json(await operations.recall(call.var.actor, await body(call))));
  api.post("/recall/candidates", async (call) =>
    call.json(await operations.recallCandidates(call.var.actor, await body(call))),
  );
  api.get("/status", async (call) => call.json(await operations.getStatus(call.var.actor, query(call))));

  for (const routes of [adminRoutes, agentRoutes, importRoutes, learningRoutes, noteRoutes, operatorRoutes])
    api.route("/", routes(operations));

  api.all("*", () => {
    throw new IbidError("not_found", "No such route. Check the method and the path against docs/api.md.");
  });
  return api;
}

import { Hono } from "hono";
import { IbidError } from "../../base/errors.ts";
import type { Operations } from "../../operations/index.ts";
import { type Admit, requireToken } from "./admission.ts";
import { auditRoutes } from "./audit-routes.ts";
import type { Api } from "./call.ts";
import { exportRoutes } from "./export-routes.ts";
import { factRoutes } from "./fact-routes.ts";
import { importRoute } from "./import-routes.ts";
import { learningRoutes } from "./learning-routes.ts";
import { memoryRoutes } from "./memory-routes.ts";
import { modelRoutes } from "./model-routes.ts";
import { noteRoutes } from "./note-routes.ts";
import { operatorRoutes } from "./operator-routes.ts";
import { ownedMemoryRoutes } from "./owned-memory-routes.ts";
import { policyRoutes } from "./policy-routes.ts";
import { preferenceRoutes } from "./preference-routes.ts";
import { recallRoutes } from "./recall-routes.ts";
import type { Route } from "./route.ts";
import { loginRoute, tokenRoutes } from "./token-routes.ts";
import { usageRoutes } from "./usage-routes.ts";

export const routesByTag: Record<string, Route[]> = {
  Recall: recallRoutes,
  Usage: usageRoutes,
  Memories: [...factRoutes, ...preferenceRoutes, ...memoryRoutes],
  Notes: noteRoutes,
  Learning: learningRoutes,
  Policy: policyRoutes,
  Tokens: [loginRoute, ...tokenRoutes],
  Administration: [...ownedMemoryRoutes, ...auditRoutes],
  "Import and export": [importRoute, ...exportRoutes],
  Operator: [...modelRoutes, ...operatorRoutes],
};

/** The router for /api/v1. */
export function apiRoutes(operations: Operations, admit: Admit): Hono<Api> {
  const api = new Hono<Api>();
  const mount = ({ config, respond }: Route) => {
    // Handlers, logs and metrics call a repository's, an organization's or an enterprise's name `:name`.
    const path = config.path.replace(/\{(?:repo|org|slug)\}/, ":name").replace(/\{(\w+)\}/g, ":$1");
    api.on(config.method, path, (call) => respond(operations, call));
  };

  // Mounted before the token check, since its caller has no token yet.
  mount(loginRoute);
  api.use(requireToken(admit));
  for (const route of Object.values(routesByTag).flat()) if (route !== loginRoute) mount(route);

  api.all("*", () => {
    throw new IbidError("not_found", "No such route. Check the method and the path against docs/reference/api.md.");
  });
  return api;
}

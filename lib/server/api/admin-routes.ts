import { Hono } from "hono";
import type { EntityKey } from "../../operations/accounts/open-entity.ts";
import type { TokenHolder } from "../../operations/admin/tokens.ts";
import type { Operations } from "../../operations/index.ts";
import type { ScopeKey } from "../../operations/repositories/open-scope.ts";
import { type Api, body, type Call, param, query, repository } from "./call.ts";

/** A path, and how to read from a request to it what it names. */
type Place<Key> = [path: string, keyOf: (call: Call) => Key];

const entities: Place<EntityKey>[] = [
  ["/orgs/:name", (call) => ({ type: "organization", name: param(call, "name") })],
  ["/enterprises/:name", (call) => ({ type: "enterprise", name: param(call, "name") })],
];

const tokenHolders: Place<TokenHolder>[] = [
  ["/user", () => ({ type: "user" })],
  ["/repos/:owner/:name", (call) => ({ type: "repository", name: repository(call) })],
];

const scopes: Place<ScopeKey>[] = [...entities, ...tokenHolders];

/** Settings, policy, tokens, exports and audit logs. */
export function adminRoutes(operations: Operations): Hono<Api> {
  const api = new Hono<Api>();

  api.get("/user/settings", async (call) => call.json(await operations.getSettings(call.var.actor)));
  api.patch("/user/settings", async (call) =>
    call.json(await operations.updateSettings(call.var.actor, await body(call))),
  );

  const nameOf = (call: Call) => param(call, "name");
  for (const [path, keyOf, get, update] of [
    ["/repos/:owner/:name", repository, operations.getRepositoryPolicy, operations.updateRepositoryPolicy],
    ["/orgs/:name", nameOf, operations.getOrganizationPolicy, operations.updateOrganizationPolicy],
    ["/enterprises/:name", nameOf, operations.getEnterprisePolicy, operations.updateEnterprisePolicy],
  ] as const) {
    api.get(`${path}/policy`, async (call) => call.json(await get(call.var.actor, keyOf(call))));
    api.patch(`${path}/policy`, async (call) => call.json(await update(call.var.actor, keyOf(call), await body(call))));
  }

  for (const [path, keyOf] of entities) {
    for (const kind of ["facts", "preferences"] as const) {
      api.get(`${path}/${kind}`, async (call) =>
        call.json(await operations.listOwned(call.var.actor, keyOf(call), kind, query(call))),
      );
      // Here an empty `user` is refused: an unset variable in a script must not delete everyone's.
      api.delete(`${path}/${kind}`, async (call) =>
        call.json(await operations.deleteOwned(call.var.actor, keyOf(call), kind, call.req.query())),
      );
    }
  }

  for (const [path, keyOf] of tokenHolders) {
    api.post(`${path}/tokens`, async (call) =>
      call.json(await operations.createToken(call.var.actor, keyOf(call), await body(call)), 201),
    );
    api.get(`${path}/tokens`, async (call) =>
      call.json(await operations.listTokens(call.var.actor, keyOf(call), query(call))),
    );
    api.delete(`${path}/tokens/:id`, async (call) => {
      await operations.revokeToken(call.var.actor, keyOf(call), param(call, "id"));
      return call.body(null, 204);
    });
  }

  for (const [path, keyOf] of scopes) {
    api.get(`${path}/audit`, async (call) =>
      call.json(await operations.listAudit(call.var.actor, keyOf(call), query(call))),
    );
    api.post(`${path}/exports`, async (call) =>
      call.json(await operations.requestExport(call.var.actor, keyOf(call), await body(call)), 202),
    );
  }
  api.get("/exports/:id", async (call) => call.json(await operations.getExport(call.var.actor, param(call, "id"))));
  api.get("/exports/:id/download", async (call) => {
    const { headers, body: lines } = await operations.downloadExport(call.var.actor, param(call, "id"));
    return call.body(lines, 200, headers);
  });
  return api;
}

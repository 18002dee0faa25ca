import { Hono } from "hono";
import { z } from "zod";
import { found, HttpError } from "../http-error.ts";
import { effectiveRole, grantedRole, requireRoleOrApp } from "../model/access.ts";
import { accountOf, ROLES, type Role } from "../model/accounts.ts";
import { publish } from "../model/publish.ts";
import { accountJson } from "../shapes/accounts.ts";
import { repositoryEvent } from "../shapes/events.ts";
import { permissionsJson } from "../shapes/repositories.ts";
import type { Rest } from "../shapes/schemas.ts";
import { namedAccount } from "./accounts.ts";
import { contextWithRole, pageOf, type RepositoryEnv, readBody } from "./context.ts";

/** `permission` predates the triage and maintain roles. */
const PERMISSIONS = { read: "read", triage: "read", write: "write", maintain: "write", admin: "admin" } as const;

const invitation = z.object({
  permission: z
    .enum([...ROLES, "pull", "push"])
    .default("push")
    .transform((name): Role => (name === "pull" ? "read" : name === "push" ? "write" : name)),
});

export const collaboratorRoutes = new Hono<RepositoryEnv>()
  .get("/collaborators", (c) => {
    const { world, caller, repository } = c.var;
    requireRoleOrApp(world.state, caller, repository, "write");
    const granted = Object.keys(repository.collaborators);
    const { owners } = accountOf(world.state, repository.owner);
    const logins = c.req.query("affiliation") === "direct" ? granted : [...new Set([...owners, ...granted])];
    return c.json(
      pageOf(c, logins).map((login) => {
        const role = grantedRole(world.state, repository, login);
        return { ...accountJson(world, login), permissions: permissionsJson(role), role_name: role ?? "" };
      }),
    );
  })
  .basePath("/collaborators/:login")
  .get("/", (c) => {
    requireRoleOrApp(c.var.world.state, c.var.caller, c.var.repository, "write");
    found(grantedRole(c.var.world.state, c.var.repository, namedAccount(c).login));
    return c.body(null, 204);
  })
  .get("/permission", (c) => {
    const { world, caller, repository } = c.var;
    requireRoleOrApp(world.state, caller, repository, "read");
    const { login } = namedAccount(c);
    const role = effectiveRole(world.state, repository, login);
    return c.json({
      permission: role ? PERMISSIONS[role] : "none",
      role_name: role ?? "",
      user: { ...accountJson(world, login), permissions: permissionsJson(role), role_name: role ?? "" },
    } satisfies Rest<"repository-collaborator-permission">);
  })
  // There are no invitations to accept: access starts at once.
  .put("/", async (c) => {
    const { world, repository } = c.var;
    const context = contextWithRole(c, "admin");
    const { login, type } = namedAccount(c);
    if (type !== "User") throw new HttpError(422, "Only users can be collaborators");
    const { permission: to } = await readBody(c, invitation);
    const from = repository.collaborators[login];
    repository.collaborators[login] = to;
    const member = accountJson(world, login);
    const change = from
      ? ({ action: "edited", changes: { permission: { from, to } } } as const)
      : ({ action: "added", changes: { permission: { to: PERMISSIONS[to] } } } as const);
    if (from !== to) await publish(world, repositoryEvent(context, "member", { ...change, member }));
    return c.body(null, 204);
  })
  .delete("/", async (c) => {
    const { world, repository } = c.var;
    const context = contextWithRole(c, "admin");
    const { login } = namedAccount(c);
    if (repository.collaborators[login]) {
      delete repository.collaborators[login];
      const member = accountJson(world, login);
      await publish(world, repositoryEvent(context, "member", { action: "removed", member }));
    }
    return c.body(null, 204);
  });

import { Hono } from "hono";
import { type Account, belongsTo, findAccount } from "../model/accounts.ts";
import { requireCaller } from "../model/callers.ts";
import type { State } from "../model/state.ts";
import { found, Refusal } from "../refusal.ts";
import { accountJson, organizationJson, profileJson } from "../shapes/accounts.ts";
import type { Rest } from "../shapes/sketch.ts";
import type { ApiEnv } from "./context.ts";

export function organizationNamed(state: State, login: string): Account {
  const account = findAccount(state, login);
  return found(account?.type === "Organization" ? account : undefined);
}

export const accountRoutes = new Hono<ApiEnv>()
  .get("/user", (c) => c.json(profileJson(c.var.world, requireCaller(c.var.caller, "user").login)))
  .get("/user/:id{[0-9]+}", (c) => {
    const { login } = found(c.var.world.state.accounts.find(({ id }) => id === Number(c.req.param("id"))));
    return c.json(profileJson(c.var.world, login));
  })
  .get("/users/:login", (c) =>
    c.json(profileJson(c.var.world, found(findAccount(c.var.world.state, c.req.param("login"))).login)),
  )
  .get("/orgs/:org/memberships/:login", (c) => {
    const { world, caller } = c.var;
    const organization = organizationNamed(world.state, c.req.param("org"));
    const isInsider =
      caller.kind === "installation"
        ? caller.installation.account === organization.login
        : belongsTo(organization, requireCaller(caller, "user").login);
    const login = c.req.param("login").toLowerCase();
    if (!isInsider || !belongsTo(organization, login)) throw new Refusal(404, "Not Found");
    return c.json({
      state: "active",
      role: organization.owners.includes(login) ? "admin" : "member",
      organization: organizationJson(world, organization.login),
      user: accountJson(world, login),
    } satisfies Rest<"org-membership">);
  });

import { type Context, Hono } from "hono";
import { found } from "../http-error.ts";
import { type Account, findAccount } from "../model/accounts.ts";
import { requireCaller } from "../model/callers.ts";
import type { State } from "../model/state.ts";
import { profileJson } from "../shapes/accounts.ts";
import type { ApiEnv } from "./context.ts";

export function namedAccount<Env extends ApiEnv>(c: Context<Env>): Account {
  return found(findAccount(c.var.world.state, c.req.param("login") ?? ""));
}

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
  .get("/users/:login", (c) => c.json(profileJson(c.var.world, namedAccount(c).login)));

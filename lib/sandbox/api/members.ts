import { type Context, Hono } from "hono";
import { z } from "zod";
import { HttpError } from "../http-error.ts";
import { type Account, belongsTo, usersOf } from "../model/accounts.ts";
import { type Caller, requireCaller } from "../model/callers.ts";
import { removeMember, repositoriesOf, setMembership } from "../model/members.ts";
import { accountJson, membershipJson, organizationJson } from "../shapes/accounts.ts";
import type { AccountContext } from "../shapes/events.ts";
import type { Rest } from "../shapes/schemas.ts";
import { namedAccount, organizationNamed } from "./accounts.ts";
import { type ApiEnv, pageOf, readBody } from "./context.ts";

const membershipRequest = z.object({ role: z.enum(["admin", "member"]).default("member") });

function namedOrganization(c: Context<ApiEnv>): Account {
  return organizationNamed(c.var.world.state, c.req.param("org") ?? "");
}

function isInsider(caller: Caller, organization: Account): boolean {
  return caller.kind === "installation"
    ? caller.installation.account === organization.login
    : belongsTo(organization, requireCaller(caller, "user").login);
}

function contextOfOwner(c: Context<ApiEnv>): AccountContext {
  const { login: sender } = requireCaller(c.var.caller, "user");
  const { login: account, owners } = namedOrganization(c);
  if (!owners.includes(sender)) throw new HttpError(403, "You must be an owner of the organization");
  return { world: c.var.world, account, sender };
}

function answerMembership(c: Context<ApiEnv>, organization: Account, { login }: Account): Response {
  return c.json({
    ...membershipJson(c.var.world, organization, login),
    organization: organizationJson(c.var.world, organization.login),
  } satisfies Rest<"org-membership">);
}

export const memberRoutes = new Hono<ApiEnv>()
  .basePath("/orgs/:org")
  .get("/members", (c) => {
    const { world, caller } = c.var;
    const organization = namedOrganization(c);
    // Outsiders see only public members, and nobody here is one.
    if (caller.kind === "anonymous" || !isInsider(caller, organization)) return c.json([]);
    const { role = "all" } = c.req.query();
    const members = usersOf(world.state)
      .filter(({ login }) => belongsTo(organization, login))
      .filter(({ login }) => role === "all" || role === membershipJson(world, organization, login).role);
    return c.json(pageOf(c, members).map(({ login }) => accountJson(world, login)));
  })
  .get("/outside_collaborators", (c) => {
    const { world, caller } = c.var;
    const organization = namedOrganization(c);
    if (!isInsider(caller, organization)) throw new HttpError(404, "Not Found");
    const granted = repositoriesOf(world.state, organization).flatMap(({ collaborators }) =>
      Object.keys(collaborators),
    );
    const outsiders = [...new Set(granted)].filter((login) => !belongsTo(organization, login));
    return c.json(pageOf(c, outsiders).map((login) => accountJson(world, login)));
  })
  .get("/memberships/:login", (c) => {
    const organization = namedOrganization(c);
    if (!isInsider(c.var.caller, organization)) throw new HttpError(404, "Not Found");
    const user = namedAccount(c);
    if (!belongsTo(organization, user.login)) throw new HttpError(404, "Not Found");
    return answerMembership(c, organization, user);
  })
  .put("/memberships/:login", async (c) => {
    const context = contextOfOwner(c);
    const user = namedAccount(c);
    if (user.type !== "User") throw new HttpError(422, "Only users can be members");
    await setMembership(context, user.login, (await readBody(c, membershipRequest)).role);
    return answerMembership(c, namedOrganization(c), user);
  })
  .delete("/memberships/:login", async (c) => {
    await removeMember(contextOfOwner(c), namedAccount(c).login);
    return c.body(null, 204);
  });

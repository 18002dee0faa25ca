import { type Context, Hono } from "hono";
import { z } from "zod";
import { found, HttpError } from "../http-error.ts";
import { grantedRole, isInstalledOn, readable, requireRole } from "../model/access.ts";
import { APP, accountOf, belongsTo, findAccount } from "../model/accounts.ts";
import { accessOf } from "../model/app-settings.ts";
import { addGrant, refuseIfBlocked, requireCaller } from "../model/callers.ts";
import { coveredRepositories, repositorySelection } from "../model/coverage.ts";
import { install, setCovered, setSuspended, uninstall } from "../model/installations.ts";
import { redeemCode } from "../model/registration.ts";
import { type Installation, timestamp } from "../model/state.ts";
import { randomHex } from "../model/store.ts";
import { appJson, installationJson } from "../shapes/accounts.ts";
import { appOwnerJson } from "../shapes/app-owner.ts";
import { permissionsJson, repositoryJson } from "../shapes/repositories.ts";
import type { Rest } from "../shapes/schemas.ts";
import type { World } from "../world.ts";
import { type ApiEnv, pageOf, readBody } from "./context.ts";
import { deliveryRoutes } from "./deliveries.ts";

const TOKEN_LIFETIME_MS = 3_600_000;

const tokenRequest = z.object({
  repository_ids: z.array(z.int()).optional(),
  repositories: z.array(z.string()).optional(),
});

function chosenInstallation(c: Context<ApiEnv>, among = c.var.world.state.installations): Installation {
  return found(among.find(({ id }) => id === Number(c.req.param("id"))));
}

function installationsOfUser(world: World, login: string): Installation[] {
  const visible = world.state.installations.filter(({ lackSamlSession }) => !lackSamlSession?.includes(login));
  return visible.filter(
    (installation) =>
      belongsTo(accountOf(world.state, installation.account), login) ||
      coveredRepositories(world.state, installation).some((repository) => grantedRole(world.state, repository, login)),
  );
}

const appRoutes = new Hono<ApiEnv>()
  .use(async (c, next) => {
    requireCaller(c.var.caller, "app");
    await next();
  })
  .get("/", (c) => c.json({ ...appJson(c.var.world), owner: appOwnerJson(c.var.world) }))
  .route("/hook/deliveries", deliveryRoutes)
  .on(["GET", "PATCH"], "/hook/config", async (c) => {
    const { world } = c.var;
    const { url, secret } = await readBody(c, z.object({ url: z.url(), secret: z.string() }).partial());
    world.webhookUrl = url ?? world.webhookUrl;
    if (secret !== undefined) {
      world.state.secrets.webhookSecret = secret;
      world.save();
    }
    return c.json({ url: world.webhookUrl, content_type: "json", secret: "********" } satisfies Rest<"webhook-config">);
  })
  .get("/installations", (c) => {
    const { world } = c.var;
    return c.json(pageOf(c, world.state.installations).map((installation) => installationJson(world, installation)));
  })
  // Not in GitHub's API, where an owner installs an App in the browser.
  .post("/installations", async (c) => {
    const { world } = c.var;
    const { account } = await readBody(c, z.object({ account: z.string() }));
    const installation = await install(world, found(findAccount(world.state, account)));
    return c.json(installationJson(world, installation), 201);
  })
  .get("/installations/:id", (c) => c.json(installationJson(c.var.world, chosenInstallation(c))))
  .delete("/installations/:id", async (c) => {
    await uninstall(c.var.world, chosenInstallation(c));
    return c.body(null, 204);
  })
  .on(["PUT", "DELETE"], "/installations/:id/suspended", async (c) => {
    await setSuspended(c.var.world, chosenInstallation(c), c.req.method === "PUT");
    return c.body(null, 204);
  })
  .post("/installations/:id/access_tokens", async (c) => {
    const { world } = c.var;
    const installation = chosenInstallation(c);
    refuseIfBlocked(installation);
    const { repository_ids = [], repositories = [] } = await readBody(c, tokenRequest);
    const chosen = [...repository_ids, ...repositories].map((key) => {
      const repository = coveredRepositories(world.state, installation).find(
        ({ id, name }) => id === key || name === key,
      );
      if (repository) return repository;
      throw new HttpError(422, "There is at least one repository that does not exist or is not accessible");
    });
    const narrowed = chosen.length > 0 ? chosen : undefined;
    const token = `ghs_${randomHex(36)}`;
    const expiresAt = Date.now() + TOKEN_LIFETIME_MS;
    addGrant(world, {
      token,
      expiresAt,
      installationId: installation.id,
      repositoryIds: narrowed?.map(({ id }) => id),
    });
    const answer = {
      token,
      expires_at: timestamp(expiresAt),
      permissions: accessOf(world.state, installation).permissions,
      repository_selection: narrowed ? "selected" : repositorySelection(installation),
      repositories: narrowed?.map((repository) => repositoryJson(world, repository)),
    } satisfies Rest<"installation-token">;
    return c.json(answer, 201);
  });

export const installationRoutes = new Hono<ApiEnv>()
  .route("/app", appRoutes)
  .post("/app-manifests/:code/conversions", (c) => {
    const { world } = c.var;
    const { manifest } = redeemCode(world, c.req.param("code"));
    const app = {
      ...appJson(world),
      name: manifest.name,
      owner: appOwnerJson(world),
      html_url: `${world.url}/apps/${APP.slug}`,
    } satisfies Rest<"integration">;
    const { privateKey: pem, clientSecret: client_secret, webhookSecret } = world.state.secrets;
    return c.json({ ...app, pem, client_secret, webhook_secret: webhookSecret || null }, 201);
  })
  .get("/installation/repositories", (c) => {
    const { world } = c.var;
    const caller = requireCaller(c.var.caller, "installation");
    const all = world.state.repositories.filter((repository) => isInstalledOn(caller, repository));
    return c.json({
      total_count: all.length,
      repository_selection: caller.repositoryIds ? "selected" : repositorySelection(caller.installation),
      repositories: pageOf(c, all).map((repository) => repositoryJson(world, repository)),
    });
  })
  .get("/user/installations", (c) => {
    const { world, caller } = c.var;
    const all = installationsOfUser(world, requireCaller(caller, "user").login);
    const installations = pageOf(c, all).map((installation) => installationJson(world, installation));
    return c.json({ total_count: all.length, installations });
  })
  .get("/user/installations/:id/repositories", (c) => {
    const { world, caller } = c.var;
    const { login } = requireCaller(caller, "user");
    const installation = chosenInstallation(c, installationsOfUser(world, login));
    refuseIfBlocked(installation);
    const all = coveredRepositories(world.state, installation).filter((repository) =>
      grantedRole(world.state, repository, login),
    );
    const repositories = pageOf(c, all).map((repository) => ({
      ...repositoryJson(world, repository),
      permissions: permissionsJson(grantedRole(world.state, repository, login)),
    }));
    return c.json({ total_count: all.length, repository_selection: repositorySelection(installation), repositories });
  })
  .on(["PUT", "DELETE"], "/user/installations/:id/repositories/:repositoryId", async (c) => {
    const { world } = c.var;
    const caller = requireCaller(c.var.caller, "user");
    if (caller.throughApp) throw new HttpError(403, "Resource not accessible by integration");
    const installation = chosenInstallation(c);
    const candidate = world.state.repositories.find(
      ({ id, owner }) => id === Number(c.req.param("repositoryId")) && owner === installation.account,
    );
    const repository = readable(world.state, caller, candidate);
    const sender = requireRole(world.state, caller, repository, "admin");
    await setCovered({ world, repository, sender }, installation, c.req.method === "PUT");
    return c.body(null, 204);
  });

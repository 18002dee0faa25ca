import { Hono } from "hono";
import { z } from "zod";
import { answerError, readBody } from "./api/context.ts";
import { APP } from "./model/accounts.ts";
import { identifyCaller, requireCaller } from "./model/callers.ts";
import { redeemCode } from "./model/registration.ts";
import { accountJson, appJson } from "./shapes/accounts.ts";
import type { Rest } from "./shapes/schemas.ts";
import type { World } from "./world.ts";

/** The API routes for creating and configuring the App. */
export function createRegistrationRoutes(world: World) {
  const { secrets } = world.state;
  return new Hono()
    .onError(answerError)
    .post("/app-manifests/:code/conversions", (c) => {
      const { manifest, owner } = redeemCode(world, c.req.param("code"));
      const app = {
        ...appJson(world),
        name: manifest.name,
        owner: accountJson(world, owner),
        html_url: `${world.url}/apps/${APP.slug}`,
      } satisfies Rest<"integration">;
      const { privateKey: pem, clientSecret: client_secret, webhookSecret } = secrets;
      return c.json({ ...app, pem, client_secret, webhook_secret: webhookSecret || null }, 201);
    })
    .on(["GET", "PATCH"], "/app/hook/config", async (c) => {
      requireCaller(identifyCaller(world.state, c.req.header("authorization")), "app");
      const { url, secret } = await readBody(c, z.object({ url: z.url(), secret: z.string() }).partial());
      world.webhookUrl = url ?? world.webhookUrl;
      secrets.webhookSecret = secret ?? secrets.webhookSecret;
      if (secret !== undefined) world.save();
      return c.json({
        url: world.webhookUrl,
        content_type: "json",
        secret: "********",
      } satisfies Rest<"webhook-config">);
    });
}

import { Hono } from "hono";
import { IbidError } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import { isDatabaseUp } from "../../db/database-up.ts";
import type { Served } from "../http.ts";

/** Liveness, readiness and Prometheus metrics. */
export function probeRoutes({ config, db, app, metrics }: Pick<Served, "config" | "db" | "app" | "metrics">): Hono {
  return new Hono()
    .get("/healthz", (call) => call.json({ status: "ok" }))
    .get("/readyz", async (call) => {
      const ready = await isDatabaseUp(db);
      return call.json({ status: ready ? "ok" : "database unreachable", missing: config.missing }, ready ? 200 : 503);
    })
    .get("/metrics", async (call) => {
      if (!metrics) throw new IbidError("not_found", "Metrics are off. The operator can set IBID_METRICS_TOKEN.");
      const given = /^Bearer\s+(\S+)$/i.exec(call.req.header("authorization") ?? "")?.[1];
      // Compared as hashes, so that the time taken tells nothing of the token.
      if (!given || sha256(given) !== sha256(config.metricsToken ?? ""))
        throw new IbidError("unauthenticated", "Send IBID_METRICS_TOKEN in the header Authorization: Bearer TOKEN.");
      const { text, contentType } = await metrics.read(app?.context);
      return call.body(text, 200, { "content-type": contentType, "cache-control": "no-store" });
    });
}

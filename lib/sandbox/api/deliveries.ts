import type { components } from "@octokit/openapi-types";
import { Hono } from "hono";
import { found, HttpError } from "../http-error.ts";
import type { Attempt } from "../model/delivery-history.ts";
import { timestamp } from "../model/state.ts";
import { type ApiEnv, pageSize } from "./context.ts";

/** As on GitHub, ids are beyond what a JavaScript number holds exactly. */
const ID_BASE = 3_800_000_000_000_000_000n;

function statusText(status: number | null): string {
  if (status === null) return "failed to connect to host";
  return status < 300 ? "OK" : `Invalid HTTP Response: ${status}`;
}

function attemptJson(attempt: Attempt): string {
  const fields = {
    guid: attempt.guid,
    delivered_at: timestamp(attempt.at),
    redelivery: attempt.redelivery,
    duration: Math.round(attempt.durationMs / 10) / 100,
    status: statusText(attempt.status),
    status_code: attempt.status ?? 0,
    event: attempt.event,
    action: attempt.action,
    installation_id: attempt.installationId,
    repository_id: attempt.repositoryId,
    throttled_at: null,
  } satisfies Omit<components["schemas"]["hook-delivery-item"], "id">;
  return `{"id":${ID_BASE + BigInt(attempt.number)},${JSON.stringify(fields).slice(1)}`;
}

/** The App's webhook delivery log. */
export const deliveryRoutes = new Hono<ApiEnv>()
  .get("/", (c) => {
    const { deliveryHistory } = c.var.world;
    const cursor = c.req.query("cursor");
    if (cursor && !/^v1_\d+$/.test(cursor)) throw new HttpError(400, "Invalid cursor");
    const size = pageSize(c);
    const attempts = deliveryHistory.before(cursor ? Number(cursor.slice(3)) : Number.POSITIVE_INFINITY, size + 1);
    if (attempts.length > size) {
      const url = new URL(c.req.url);
      url.searchParams.set("cursor", `v1_${attempts[size - 1]?.number}`);
      c.header("link", `<${url}>; rel="next"`);
    }
    const json = `[${attempts.slice(0, size).map(attemptJson).join(",")}]`;
    return c.body(json, 200, { "content-type": "application/json; charset=utf-8" });
  })
  .post("/:id{\\d+}/attempts", (c) => {
    const { deliveryHistory, webhooks } = c.var.world;
    const delivery = found(deliveryHistory.deliveryOf(Number(BigInt(c.req.param("id")) - ID_BASE)));
    // GitHub answers first and delivers later.
    void webhooks.send(webhooks.log.findLast(({ id }) => id === delivery.id) ?? delivery);
    return c.json({}, 202);
  });

import { Hono } from "hono";
import { limits } from "../../domain/limits.ts";
import type { Operations } from "../../operations/index.ts";
import { readBody } from "./body.ts";
import { type Api, query } from "./call.ts";

export function importRoutes(operations: Operations): Hono<Api> {
  return new Hono<Api>().post("/imports", async (call) => {
    // A bare `?dryRun` means yes: taken for no parameter, it would store everything.
    const flags = ["dryRun", "me"].filter((name) => call.req.query(name) === "").map((name) => [name, true]);
    const request = { ...query(call), ...Object.fromEntries(flags) };
    const file = await readBody(call.env.incoming, limits.importBytes);
    const { headers, body } = await operations.importFile(call.var.actor, request, file);
    return call.body(body, 200, headers);
  });
}

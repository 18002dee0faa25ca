import { Hono } from "hono";
import type { Operations } from "../../operations/index.ts";
import { parseJson, readBody } from "./body.ts";
import type { Api } from "./call.ts";

/** The caller has no token, so it gets to send little. */
const BODY_BYTES = 1024;

export function loginRoutes(operations: Operations): Hono<Api> {
  return new Hono<Api>().post("/login", async (call) => {
    const signedIn = await operations.redeemLogin(parseJson(await readBody(call.env.incoming, BODY_BYTES)));
    call.header("cache-control", "no-store");
    return signedIn ? call.json(signedIn, 201) : call.json({ state: "waiting" }, 202);
  });
}

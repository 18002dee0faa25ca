import type { HttpBindings } from "@hono/node-server";
import type { Context as RequestContext } from "hono";
import type { Actor } from "../../domain/access.ts";
import { limits } from "../../domain/limits.ts";
import { parseJson, readBody } from "./body.ts";

export type Api = { Bindings: HttpBindings; Variables: { actor: Actor } };
export type Call = RequestContext<Api>;

export const body = async (call: Call, maxBytes: number = limits.apiBodyBytes) =>
  parseJson(await readBody(call.env.incoming, maxBytes));

/** Drops parameters with an empty value. */
export const query = (call: Call) =>
  Object.fromEntries(Object.entries(call.req.query()).filter(([, value]) => value !== ""));

export const repository = (call: Call) => `${call.req.param("owner")}/${call.req.param("name")}`;

import type { HttpBindings } from "@hono/node-server";
import type { Context as RequestContext } from "hono";
import type { Actor } from "../../domain/access.ts";
import { limits } from "../../domain/limits.ts";
import { parseJson, readBody } from "./body.ts";

export type Api = { Bindings: HttpBindings; Variables: { actor: Actor } };
export type Call = RequestContext<Api>;

export const body = async (call: Call) => parseJson(await readBody(call.env.incoming, limits.apiBodyBytes));

/** An empty parameter counts as none. */
export const query = (call: Call) =>
  Object.fromEntries(Object.entries(call.req.query()).filter(([, value]) => value !== ""));

export const param = (call: Call, name: string) => call.req.param(name) ?? "";

export const repository = (call: Call) => `${param(call, "owner")}/${param(call, "name")}`;

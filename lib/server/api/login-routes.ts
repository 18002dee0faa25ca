import { Hono } from "hono";
import type { Operations } from "../../operations/index.ts";
import type { Api } from "./call.ts";

export function loginRoutes(_operations: Operations): Hono<Api> {
  return new Hono<Api>();
}

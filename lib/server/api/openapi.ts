import { OpenAPIHono } from "@hono/zod-openapi";
import { httpStatusByCode } from "../../base/errors.ts";
import { packageVersion } from "../../base/package-path.ts";
import { problem } from "./problem.ts";
import { routesByTag } from "./routes.ts";

const info = {
  title: "Ibid",
  summary: "Memory for coding agents, verified against the code.",
  version: packageVersion(),
};

let document: object | undefined;

/** OpenAPI 3.1 for /api/v1. Built on first use, so that it does not slow the server's start. */
export function openApiDocument(): object {
  document ??= buildDocument();
  return document;
}

function buildDocument(): object {
  const app = new OpenAPIHono();
  const registry = app.openAPIRegistry;
  registry.registerComponent("securitySchemes", "token", {
    type: "http",
    scheme: "bearer",
    description: "A person's or a machine token.",
  });
  const errors = {
    "4XX": registry.registerComponent("responses", "Refused", describeErrors("4")).ref,
    "5XX": registry.registerComponent("responses", "Failed", describeErrors("5")).ref,
  };
  registry.register("Problem", problem);
  for (const [tag, routes] of Object.entries(routesByTag)) {
    for (const { config } of routes)
      registry.registerPath({ ...config, tags: [tag], responses: { ...config.responses, ...errors } });
  }
  registry.registerPath({
    method: "get",
    path: "/openapi.json",
    operationId: "getOpenApi",
    summary: "Get this document",
    tags: ["Meta"],
    security: [],
    responses: { 200: { description: "OK", content: { "application/json": {} } }, ...errors },
  });
  return app.getOpenAPI31Document({
    openapi: "3.1.0",
    info,
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    tags: [...Object.keys(routesByTag), "Meta"].map((name) => ({ name })),
  });
}

function describeErrors(firstDigit: string) {
  const codes = Object.entries(httpStatusByCode).filter(([, status]) => `${status}`.startsWith(firstDigit));
  return {
    description: `RFC 9457, with one of these codes: ${codes.map(([code, status]) => `\`${code}\` (${status})`).join(", ")}.`,
    headers: { "Retry-After": { description: "Seconds to wait, where waiting helps.", schema: { type: "integer" } } },
    content: { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } },
  } as const;
}

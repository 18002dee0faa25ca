import { httpStatusByCode } from "../../base/errors.ts";
import { packageVersion } from "../../base/package-path.ts";
import { components } from "./components.ts";
import { type Content, type Endpoint, endpoints } from "./endpoints.ts";
import { referenceTo, toJsonSchema, toNamedJsonSchemas } from "./json-schema.ts";

let document: object | undefined;

/** OpenAPI 3.1 for /api/v1. It is built when first asked for, so that it costs the server's start nothing. */
export function openApiDocument(): object {
  document ??= {
    openapi: "3.1.0",
    info: { title: "Ibid", summary: "Memory for coding agents, verified against the code.", version: packageVersion() },
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    tags: Object.keys(endpoints).map((name) => ({ name })),
    paths: describePaths(),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "A person's or a machine token." } },
      schemas: toNamedJsonSchemas(components),
      responses: { Refused: describeProblems("4"), Failed: describeProblems("5") },
    },
  };
  return document;
}

function describePaths() {
  const paths: Record<string, object> = {};
  for (const [tag, tagged] of Object.entries(endpoints)) {
    for (const endpoint of tagged) {
      const [method = "", path = ""] = endpoint.route.split(" ");
      paths[path] = { ...paths[path], [method.toLowerCase()]: { tags: [tag], ...describeOperation(endpoint) } };
    }
  }
  return paths;
}

function describeOperation(endpoint: Endpoint) {
  const { id, summary, body, answers, withoutToken } = endpoint;
  const successes = Object.entries(answers).map(([status, [description, content]]) => [
    status,
    { description, content: content && describeContent(content) },
  ]);
  return {
    operationId: id,
    summary,
    security: withoutToken && [],
    parameters: describeParameters(endpoint),
    requestBody: body && { required: true, content: describeContent(body) },
    responses: {
      ...Object.fromEntries(successes),
      "4XX": { $ref: "#/components/responses/Refused" },
      "5XX": { $ref: "#/components/responses/Failed" },
    },
  };
}

function describeParameters({ route, query }: Endpoint) {
  const inPath = [...route.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  const { properties = {}, required = [] } = query ? toJsonSchema(query) : {};
  return [
    ...inPath.map((name) => ({ name, in: "path", required: true, schema: { type: "string" } })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
}

function describeContent(content: Content) {
  return content in components ? { "application/json": { schema: { $ref: referenceTo(content) } } } : { [content]: {} };
}

function describeProblems(firstDigit: string) {
  const codes = Object.entries(httpStatusByCode).filter(([, status]) => `${status}`.startsWith(firstDigit));
  return {
    description: `RFC 9457, with one of these codes: ${codes.map(([code, status]) => `\`${code}\` (${status})`).join(", ")}.`,
    headers: { "Retry-After": { description: "Seconds to wait, where waiting helps.", schema: { type: "integer" } } },
    content: { "application/problem+json": { schema: { $ref: referenceTo("Problem") } } },
  };
}

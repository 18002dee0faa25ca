import type { RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import type { Actor } from "../../domain/access.ts";
import type { Download } from "../../operations/download.ts";
import type { Operations } from "../../operations/index.ts";
import { body, type Call, query, repository } from "./call.ts";

/** `query` and `body` are unvalidated. `id`, `name` and `repository` come from the path. */
export interface Input {
  call: Call;
  actor: Actor;
  id: string;
  name: string;
  repository: string;
  query: Record<string, string>;
  body: unknown;
}

interface Declaration<Schema extends z.ZodType> {
  query?: z.ZodObject;
  body?: z.ZodType;
  maxBodyBytes?: number;
  response?: Schema;
  /** By default 200, or 204 if there is no `response`. */
  status?: 201 | 202;
  /** Overrides parts of the route's description, for a handler that builds its own `Response`. */
  openapi?: Partial<Pick<RouteConfig, "request" | "responses" | "security">>;
  handle(operations: Operations, input: Input): Promise<NoInfer<z.output<Schema>> | Response>;
}

export type Route = ReturnType<typeof route>;

const statusTexts = { 200: "OK", 201: "Created", 202: "Started", 204: "Done" };

export const json = (schema: z.ZodType) => ({ "application/json": { schema } });

export const jsonLines = (description: string) => ({ 200: { description, content: { "application/x-ndjson": {} } } });

export const sendDownload = (call: Call, download: Download) => call.body(download.body, 200, download.headers);

/**
 * Declares a route of /api/v1: its OpenAPI description and its handler. The request schemas only describe, because an
 * operation authorizes before it validates: an outsider must get `not_found`, never a validation error.
 */
export function route<Schema extends z.ZodType = z.ZodUnknown>(
  endpoint: `${Uppercase<RouteConfig["method"]>} ${string}`,
  operationId: string,
  summary: string,
  declared: Declaration<Schema>,
) {
  const [method = "", path = ""] = endpoint.split(" ");
  const status = declared.status ?? (declared.response ? 200 : 204);
  const params = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, z.string()]);
  const config: RouteConfig = {
    method: method.toLowerCase() as RouteConfig["method"],
    path,
    operationId,
    summary,
    request: {
      params: z.object(Object.fromEntries(params)),
      query: declared.query,
      body: declared.body && { required: true, content: json(declared.body) },
    },
    responses: {
      [status]: { description: statusTexts[status], content: declared.response && json(declared.response) },
    },
    ...declared.openapi,
  };

  async function respond(operations: Operations, call: Call): Promise<Response> {
    const result = await declared.handle(operations, {
      call,
      actor: call.var.actor,
      id: call.req.param("id") ?? "",
      name: call.req.param("name") ?? "",
      repository: repository(call),
      query: query(call),
      body: declared.body && (await body(call, declared.maxBodyBytes)),
    });
    if (result instanceof Response) return result;
    return status === 204 || !declared.response ? call.body(null, status) : call.json(result as object, status);
  }

  return { config, respond };
}

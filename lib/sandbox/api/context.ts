import type { Context } from "hono";
import type { z } from "zod";
import { HttpError } from "../http-error.ts";
import { requireRole } from "../model/access.ts";
import type { Role } from "../model/accounts.ts";
import type { Caller } from "../model/callers.ts";
import type { Repository } from "../model/state.ts";
import type { RepositoryContext } from "../shapes/events.ts";
import type { World } from "../world.ts";

export interface ApiEnv {
  Variables: { world: World; caller: Caller };
}

/** For routes under a repository that the caller can read. */
export interface RepositoryEnv {
  Variables: ApiEnv["Variables"] & { repository: Repository };
}

export function contextOf(c: Context<RepositoryEnv>, sender: string): RepositoryContext {
  return { world: c.var.world, repository: c.var.repository, sender };
}

/** The context of the calling user, who must have this role. */
export function contextWithRole(c: Context<RepositoryEnv>, role: Role): RepositoryContext {
  return contextOf(c, requireRole(c.var.world.state, c.var.caller, c.var.repository, role));
}

export async function readBody<Schema extends z.ZodType>(c: Context, schema: Schema): Promise<z.output<Schema>> {
  let json: unknown;
  try {
    json = JSON.parse((await c.req.text()) || "{}");
  } catch {
    throw new HttpError(400, "Problems parsing JSON");
  }
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new HttpError(422, `Validation Failed. ${problems.join("; ")}`);
}

function positiveQuery(c: Context, name: string): number | undefined {
  const value = Math.floor(Number(c.req.query(name)));
  return value > 0 ? value : undefined;
}

export function pageSize(c: Context): number {
  return Math.min(positiveQuery(c, "per_page") ?? 30, 100);
}

/** Returns the requested page of `items`, and sets the Link header. */
export function pageOf<Item>(c: Context, items: Item[]): Item[] {
  const size = pageSize(c);
  const page = positiveQuery(c, "page") ?? 1;
  const last = Math.ceil(items.length / size);
  const others = { ...(page < last && { next: page + 1, last }), ...(page > 1 && { prev: page - 1, first: 1 }) };
  const links = Object.entries(others).map(([relation, number]) => {
    const url = new URL(c.req.url);
    url.searchParams.set("page", String(number));
    return `<${url}>; rel="${relation}"`;
  });
  if (links.length > 0) c.header("link", links.join(", "));
  return items.slice((page - 1) * size, page * size);
}

export function answerError(error: Error, c: Context): Response {
  const status = error instanceof HttpError ? error.status : 500;
  return c.json(
    { message: error.message, documentation_url: "https://docs.github.com/rest", status: String(status) },
    status,
  );
}

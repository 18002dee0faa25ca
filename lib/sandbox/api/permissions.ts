import type { MiddlewareHandler } from "hono";
import { type AccessLevel, grants } from "../../base/app-access.ts";
import { API_PREFIX } from "../faults.ts";
import { accessOf } from "../model/app-settings.ts";
import type { Repository } from "../model/state.ts";
import type { ApiEnv } from "./context.ts";

/** The first match counts, and any one of its permissions is enough. `/repo` stands for a repository's address. */
const ROUTES: [request: RegExp, ...permissions: string[]][] = [
  [/^GET \/repo(?:$|\/collaborators\b)/, "metadata"],
  [/^\w+ \/repo(?:$|\/(?:collaborators|forks|transfer)\b)/, "administration"],
  [/^\w+ \/repo\/(?:check-runs|check-suites|commits\/.+\/check-runs$)/, "checks"],
  [/^\w+ \/repo\/(?:contents|commits|git|pulls\/[^/]+\/merge)\b/, "contents"],
  [/^GET \/repo\/pulls\/[^/c][^/]*$/, "pull_requests", "contents"],
  [/^\w+ \/repo\/pulls\b/, "pull_requests"],
  [/^\w+ \/repo\/issues\/(?:[^/]+\/)?comments\b/, "issues", "pull_requests"],
  [/^\w+ \/orgs\/[^/]+\/(?:members|memberships|outside_collaborators)\b/, "members"],
];

/** For a path under a repository or an organization. Empty if no installation may call it. */
export function acceptedPermissions(method: string, path: string): { name: string; access: AccessLevel }[] {
  const request = `${method} ${path.replace(/^\/(?:repos\/[^/]+|repositories)\/[^/]+/, "/repo")}`;
  const [, ...names] = ROUTES.find(([pattern]) => pattern.test(request)) ?? [];
  return names.map((name) => ({ name, access: method === "GET" ? "read" : "write" }));
}

type Env = { Variables: ApiEnv["Variables"] & { repository?: Repository } };

/** Holds installation tokens to what their installation has accepted. Anyone may read a public repository. */
export const requirePermission: MiddlewareHandler<Env> = async (c, next) => {
  const { world, caller, repository } = c.var;
  if (caller.kind !== "installation" || (c.req.method === "GET" && repository?.private === false)) return next();
  const accepted = acceptedPermissions(c.req.method, c.req.path.slice(API_PREFIX.length));
  const { permissions } = accessOf(world.state, caller.installation);
  if (accepted.length > 0)
    c.header("x-accepted-github-permissions", accepted.map(({ name, access }) => `${name}=${access}`).join("; "));
  if (accepted.some(({ name, access }) => grants(permissions[name], access))) return next();
  const documentation_url = "https://docs.github.com/rest";
  return c.json({ message: "Resource not accessible by integration", documentation_url, status: "403" }, 403);
};

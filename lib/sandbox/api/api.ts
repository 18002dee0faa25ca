import { Hono, type MiddlewareHandler } from "hono";
import { API_PREFIX } from "../faults.ts";
import { found, HttpError } from "../http-error.ts";
import { readable } from "../model/access.ts";
import { identifyCaller, requireCaller } from "../model/callers.ts";
import { covers } from "../model/coverage.ts";
import { addressOf, findRepository } from "../model/repositories.ts";
import { installationJson } from "../shapes/accounts.ts";
import type { World } from "../world.ts";
import { accountRoutes } from "./accounts.ts";
import { checkRunRoutes } from "./check-runs.ts";
import { collaboratorRoutes } from "./collaborators.ts";
import { commentRoutes } from "./comments.ts";
import { contentRoutes } from "./contents.ts";
import { type ApiEnv, answerError, type RepositoryEnv } from "./context.ts";
import { installationRoutes } from "./installations.ts";
import { memberRoutes } from "./members.ts";
import { requirePermission } from "./permissions.ts";
import { pullRoutes } from "./pulls.ts";
import { answerConditionally, limitRate } from "./rate-limit.ts";
import { newRepositoryRoutes, repositoryRoutes } from "./repositories.ts";

const enterRepository: MiddlewareHandler<RepositoryEnv> = async (c, next) => {
  const { world, caller } = c.var;
  const { owner = "", repo, repositoryId }: Record<string, string> = c.req.param();
  const candidate = repo
    ? findRepository(world.state, owner, repo)
    : world.state.repositories.find(({ id }) => id === Number(repositoryId));
  const repository = readable(world.state, caller, candidate);
  if (repo && addressOf({ owner, name: repo }) !== addressOf(repository)) {
    const url = new URL(c.req.url);
    url.pathname = url.pathname.replace(/^.*?\/repos\/[^/]+\/[^/]+/, `${API_PREFIX}/repositories/${repository.id}`);
    return c.json({ message: "Moved Permanently", url }, c.req.method === "GET" ? 301 : 307, { location: url.href });
  }
  c.set("repository", repository);
  await next();
};

const inRepository = new Hono<RepositoryEnv>()
  .use(enterRepository)
  .use(requirePermission)
  .route("/", repositoryRoutes)
  .route("/", collaboratorRoutes)
  .route("/", commentRoutes)
  .route("/", pullRoutes)
  .route("/", checkRunRoutes)
  .route("/", contentRoutes);

/** GitHub's REST API. */
export function createApi(world: World) {
  return (
    new Hono<ApiEnv>()
      .onError(answerError)
      .use(async (c, next) => {
        c.set("world", world);
        c.set("caller", identifyCaller(world.state, c.req.header("authorization")));
        await next();
      })
      .use(limitRate, answerConditionally)
      .use("/orgs/*", requirePermission)
      .route("/", installationRoutes)
      .route("/", accountRoutes)
      .route("/", memberRoutes)
      .route("/", newRepositoryRoutes)
      // Ahead of the other repository routes, because the App's own token can read no repository.
      .get("/repos/:owner/:repo/installation", (c) => {
        requireCaller(c.var.caller, "app");
        const repository = found(findRepository(world.state, c.req.param("owner"), c.req.param("repo")));
        const installation = found(world.state.installations.find((candidate) => covers(candidate, repository)));
        return c.json(installationJson(world, installation));
      })
      .route("/repos/:owner/:repo", inRepository)
      .route("/repositories/:repositoryId", inRepository)
      .all("*", () => {
        throw new HttpError(404, "Not Found");
      })
  );
}

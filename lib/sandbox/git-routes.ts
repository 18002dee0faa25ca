import { type Context, Hono } from "hono";
import { runHttpBackend } from "./git/http-backend.ts";
import { HttpError } from "./http-error.ts";
import { readable, requireRole } from "./model/access.ts";
import { accessOf } from "./model/app-settings.ts";
import { identifyCaller } from "./model/callers.ts";
import { moveRefs } from "./model/move-refs.ts";
import { findRepository } from "./model/repositories.ts";
import type { World } from "./world.ts";

const FETCH = "git-upload-pack";
const PUSH = "git-receive-pack";

async function serveGit(world: World, c: Context, endpoint: string, service: string | undefined): Promise<Response> {
  if (service !== FETCH && service !== PUSH) throw new HttpError(403, "Only git's smart HTTP protocol is served");
  const { owner = "", repo = "" } = c.req.param();
  const caller = identifyCaller(world.state, c.req.header("authorization"));
  const candidate = findRepository(world.state, owner, repo.replace(/\.git$/, ""));
  // Git sends credentials only after a 401.
  if (caller.kind === "anonymous" && candidate?.private !== false) throw new HttpError(401, "Requires authentication");
  const repository = readable(world.state, caller, candidate);
  // GitHub words it so for a fetch too.
  if (
    caller.kind === "installation" &&
    repository.private &&
    !accessOf(world.state, caller.installation).permissions.contents
  )
    throw new HttpError(403, "Write access to repository not granted.");
  const sender = service === PUSH ? requireRole(world.state, caller, repository, "write") : undefined;

  const body = c.req.method === "POST" ? new Uint8Array(await c.req.arrayBuffer()) : undefined;
  const run = () => runHttpBackend(world.gitDir(repository), { endpoint, service, headers: c.req.raw.headers, body });
  if (!sender || !body) return run();
  // Buffer the response, so that `git push` returns only after its webhooks are delivered.
  return moveRefs({ world, repository, sender }, async () => {
    const response = await run();
    return new Response(await response.arrayBuffer(), response);
  });
}

/** Git's smart HTTP protocol. */
export function createGitRoutes(world: World) {
  return new Hono()
    .onError((error, c) => {
      const status = error instanceof HttpError ? error.status : 500;
      if (status === 401) c.header("www-authenticate", 'Basic realm="GitHub"');
      return c.text(error.message, status);
    })
    .get("/:owner/:repo/info/refs", (c) => serveGit(world, c, "info/refs", c.req.query("service")))
    .post(`/:owner/:repo/${FETCH}`, (c) => serveGit(world, c, FETCH, FETCH))
    .post(`/:owner/:repo/${PUSH}`, (c) => serveGit(world, c, PUSH, PUSH));
}

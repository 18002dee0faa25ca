import { type Context, Hono } from "hono";
import { z } from "zod";
import { HttpError } from "../http-error.ts";
import { readable, requireAuthorOrWriter } from "../model/access.ts";
import { mergePull, mergeRequest } from "../model/merge-pull.ts";
import { editPull, openPull, pullOf } from "../model/pulls.ts";
import { forkOf } from "../model/repositories.ts";
import type { Pull, Repository } from "../model/state.ts";
import { pullJson } from "../shapes/pulls.ts";
import type { Rest } from "../shapes/schemas.ts";
import { contextOf, contextWithRole, pageOf, type RepositoryEnv, readBody } from "./context.ts";
import { pullInVersion } from "./versions.ts";

const title = z.string().min(1).max(256);
const newPull = z.object({ title, head: z.string(), base: z.string(), body: z.string().nullish() });
const pullEdits = z
  .object({ state: z.enum(["open", "closed"]), base: z.string(), title, body: z.string().nullable() })
  .partial();

/** A head is `branch` or `owner:branch`. */
function parseHead(repository: Repository, head: string): { owner: string; branch: string } {
  const [, owner = repository.owner, branch = ""] = /^(?:([^:]+):)?(.*)$/s.exec(head) ?? [];
  return { owner: owner.toLowerCase(), branch };
}

function answerJson(c: Context<RepositoryEnv>, pull: Pull) {
  return pullInVersion(c, pullJson(c.var.world, c.var.repository, pull));
}

export const pullRoutes = new Hono<RepositoryEnv>()
  .basePath("/pulls")
  .get("/", (c) => {
    const { repository } = c.var;
    const { state = "open", head, base, direction } = c.req.query();
    const wanted = head && parseHead(repository, head);
    const pulls = repository.pulls.filter(
      (pull) =>
        (state === "all" || state === (pull.closedAt ? "closed" : "open")) &&
        (!wanted || (pull.head.ref === wanted.branch && (pull.fork ?? repository).owner === wanted.owner)) &&
        (!base || pull.base.ref === base),
    );
    return c.json(pageOf(c, direction === "asc" ? pulls : pulls.reverse()).map((pull) => answerJson(c, pull)));
  })
  .post("/", async (c) => {
    const { world, caller, repository } = c.var;
    const context = contextWithRole(c, "read");
    const fields = await readBody(c, newPull);
    const { owner, branch } = parseHead(repository, fields.head);
    const home = owner === repository.owner ? repository : forkOf(world.state, repository, owner);
    if (!home) throw new HttpError(422, `${owner} has no fork of this repository`);
    const fork = home === repository ? undefined : { id: readable(world.state, caller, home).id, owner };
    const pull = await openPull(context, { ...fields, head: branch, fork });
    return c.json(answerJson(c, pull), 201);
  })
  .get("/:number", (c) => {
    const { repository } = c.var;
    return c.json(answerJson(c, pullOf(repository, c.req.param("number"))));
  })
  .patch("/:number", async (c) => {
    const { world, caller, repository } = c.var;
    const pull = pullOf(repository, c.req.param("number"));
    const context = contextOf(c, requireAuthorOrWriter(world.state, caller, repository, pull.author));
    await editPull(context, pull, await readBody(c, pullEdits));
    return c.json(answerJson(c, pull));
  })
  .put("/:number/merge", async (c) => {
    const { repository } = c.var;
    const context = contextWithRole(c, "write");
    const sha = await mergePull(context, pullOf(repository, c.req.param("number")), await readBody(c, mergeRequest));
    return c.json({
      sha,
      merged: true,
      message: "Pull Request successfully merged",
    } satisfies Rest<"pull-request-merge-result">);
  });

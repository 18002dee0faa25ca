import { Hono } from "hono";
import { found, HttpError } from "../http-error.ts";
import { firstOwner, homeOrganization } from "../model/accounts.ts";
import { findRepository } from "../model/repositories.ts";
import type { World } from "../world.ts";
import { codePages } from "./code-pages.ts";
import { ownSiteOnly, showError } from "./guards.ts";
import { homePage } from "./home-page.ts";
import { type PlaceEnv, placeOf } from "./place.ts";
import { pullPages } from "./pull-page.ts";
import { repositoryPages } from "./repository-page.ts";

/** The pages on which a person without a GitHub account comments, merges and pushes. */
export function createPlayground(world: World) {
  const inRepository = new Hono<PlaceEnv>()
    .use(async (c, next) => {
      const repository = findRepository(world.state, c.req.param("owner") ?? "", c.req.param("repo") ?? "");
      c.set("place", placeOf(world, found(repository)));
      await next();
    })
    .route("/", repositoryPages)
    .route("/", pullPages)
    .route("/", codePages);

  return new Hono()
    .onError(showError)
    .use(ownSiteOnly)
    .get("/", (c) => homePage(c, world))
    .post("/new", async (c) => {
      const home = homeOrganization(world.state);
      return c.redirect(`/${await world.as(firstOwner(home)).createRepository(home.login, "playground")}`, 303);
    })
    .route("/:owner/:repo", inRepository)
    .all("*", () => {
      throw new HttpError(404, "Not Found");
    });
}

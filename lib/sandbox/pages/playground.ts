import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { found, HttpError } from "../http-error.ts";
import { firstOwner, homeOrganization, usersOf } from "../model/accounts.ts";
import { findRepository } from "../model/repositories.ts";
import { fullName } from "../shapes/repositories.ts";
import type { World } from "../world.ts";
import { codePages } from "./code-pages.ts";
import { ownSiteOnly, showError } from "./guards.ts";
import { list, page } from "./layout.ts";
import { type PlaceEnv, placeOf } from "./place.ts";
import { pullPages } from "./pull-page.ts";
import { repositoryPages } from "./repository-page.ts";
import { tourSteps } from "./tour-steps.ts";

function homePage(c: Context, world: World) {
  const repositories = world.state.repositories.map(fullName).map((repo) => html`<a href="/${repo}">${repo}</a>`);
  const accounts = usersOf(world.state).map(
    ({ login, description }) => html`<strong>${login}</strong> <span class="muted">${description}</span>`,
  );
  return page(
    c,
    { title: "Try Ibid" },
    html`<h1>Try Ibid without a GitHub account</h1>
      <p>Pick a repository. Its page has buttons for each of these steps, which take about two minutes.</p>
      ${tourSteps()}
      <h2>Repositories</h2>
      ${list(repositories, "None yet.")}
      ${repositories.length === 0 && html`<form method="post" action="/new"><button class="primary">Create a repository</button></form>`}
      <h2 id="accounts">Accounts</h2>
      ${list(accounts, "")}`,
  );
}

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

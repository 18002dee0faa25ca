import type { Context } from "hono";
import { html } from "hono/html";
import { usersOf } from "../model/accounts.ts";
import { fullName } from "../shapes/repositories.ts";
import type { World } from "../world.ts";
import { list, page } from "./layout.ts";
import { tourSteps } from "./tour-steps.ts";

export function homePage(c: Context, world: World) {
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

import { html } from "hono/html";
import { atLeast, grantedRole } from "../model/access.ts";
import { APP, accountOf, usersOf } from "../model/accounts.ts";
import type { Repository } from "../model/state.ts";
import { fullName } from "../shapes/repositories.ts";
import { encodePath, type UserClient } from "../user-client.ts";
import type { World } from "../world.ts";
import type { Markup } from "./layout.ts";

/** The repository that a page is about. Pages read it directly, and change it only through a user's client. */
export interface Place {
  world: World;
  repository: Repository;
  /** "owner/name" */
  repo: string;
  gitDir: string;
  /** The user that the one-click buttons act as. */
  writer: UserClient;
}

export interface PlaceEnv {
  Variables: { place: Place };
}

export function placeOf(world: World, repository: Repository): Place {
  const writer =
    usersOf(world.state).find(({ login }) => atLeast(grantedRole(world.state, repository, login), "write")) ??
    accountOf(world.state, repository.owner);
  return {
    world,
    repository,
    repo: fullName(repository),
    gitDir: world.gitDir(repository),
    writer: world.as(writer.login),
  };
}

export function fileLink({ repo }: Place, view: "blob" | "tree", ref: string, path: string, label = path): Markup {
  return html`<a href="/${repo}/${view}/${encodePath(path ? `${ref}/${path}` : ref)}">${label}</a>`;
}

export function appLink({ world, repo }: Place, label = `Open ${repo} in ${APP.name}`): Markup {
  if (!world.appUrl) return html`${APP.name} is not connected`;
  return html`<a href="${world.appUrl}/repos/${repo}">${label}</a>`;
}

export function repositoryNavigation(place: Place): Markup {
  const { repo, repository } = place;
  return html`<nav class="row" aria-label="Repository">
    <a href="/${repo}">${repo}</a> ${fileLink(place, "tree", repository.defaultBranch, "", "Files")} ${appLink(place)}
  </nav>`;
}

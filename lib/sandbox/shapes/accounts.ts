import {
  type Account,
  APP,
  accountOf,
  emailOf,
  enterpriseOf,
  firstOwner,
  homeOrganization,
} from "../model/accounts.ts";
import { accessOf } from "../model/app-settings.ts";
import { repositorySelection } from "../model/coverage.ts";
import type { Installation } from "../model/state.ts";
import type { World } from "../world.ts";
import { linksUnder } from "./links.ts";
import type { Hook, Rest } from "./schemas.ts";

/** The sandbox keeps no dates for accounts or the App. */
const DATES = { created_at: "2020-01-01T00:00:00Z", updated_at: "2020-01-01T00:00:00Z" };

const USER_PATHS = {
  events: "events{/privacy}",
  followers: "followers",
  following: "following{/other_user}",
  gists: "gists{/gist_id}",
  organizations: "orgs",
  received_events: "received_events",
  repos: "repos",
  starred: "starred{/owner}{/repo}",
  subscriptions: "subscriptions",
};

const ORGANIZATION_PATHS = {
  events: "events",
  hooks: "hooks",
  issues: "issues",
  members: "members{/member}",
  public_members: "public_members{/member}",
  repos: "repos",
};

function avatarUrl(world: World, id: number): string {
  return `${world.url}/avatars/u/${id}`;
}

export function accountJson(world: World, login: string) {
  const { id, type } = accountOf(world.state, login);
  const url = `${world.apiUrl}/users/${encodeURIComponent(login)}`;
  return {
    id,
    login,
    type,
    node_id: `U_${id}`,
    url,
    ...linksUnder(url, USER_PATHS),
    html_url: `${world.url}/#accounts`,
    avatar_url: avatarUrl(world, id),
    gravatar_id: "",
    site_admin: false,
  } satisfies Rest<"simple-user">;
}

export function profileJson(world: World, login: string) {
  return {
    ...accountJson(world, login),
    ...DATES,
    name: login,
    email: emailOf(login),
    bio: accountOf(world.state, login).description,
    blog: "",
    company: null,
    location: null,
    hireable: null,
    followers: 0,
    following: 0,
    public_gists: 0,
    public_repos: world.state.repositories.filter((repository) => repository.owner === login && !repository.private)
      .length,
  } satisfies Rest<"public-user">;
}

export function organizationJson(world: World, login: string) {
  const { id, type, description } = accountOf(world.state, login);
  if (type !== "Organization") return undefined;
  const url = `${world.apiUrl}/orgs/${login}`;
  return {
    id,
    login,
    description,
    node_id: `O_${id}`,
    url,
    ...linksUnder(url, ORGANIZATION_PATHS),
    avatar_url: avatarUrl(world, id),
  } satisfies Rest<"organization-simple">;
}

export function membershipJson(world: World, organization: Account, login: string) {
  const organizationUrl = `${world.apiUrl}/orgs/${organization.login}`;
  return {
    url: `${organizationUrl}/memberships/${login}`,
    organization_url: organizationUrl,
    state: "active",
    role: organization.owners.includes(login) ? "admin" : "member",
    user: accountJson(world, login),
  } satisfies Rest<"org-membership">;
}

export function enterpriseJson(world: World, login: string) {
  const enterprise = enterpriseOf(world.state, accountOf(world.state, login));
  if (!enterprise) return undefined;
  const { id, slug, name } = enterprise;
  return {
    id,
    slug,
    name,
    node_id: `E_${id}`,
    html_url: `${world.url}/enterprises/${slug}`,
    avatar_url: avatarUrl(world, id),
    ...DATES,
  } satisfies Hook<"enterprise-webhooks">;
}

export function appJson(world: World) {
  return {
    ...APP,
    ...DATES,
    node_id: `A_${APP.id}`,
    description: null,
    external_url: world.appUrl ?? world.url,
    client_id: world.state.secrets.clientId,
    owner: accountJson(world, homeOrganization(world.state).login),
    html_url: world.url,
    ...accessOf(world.state),
  } satisfies Rest<"integration">;
}

export function installationJson(world: World, installation: Installation) {
  const account = accountJson(world, installation.account);
  return {
    id: installation.id,
    account,
    app_id: APP.id,
    app_slug: APP.slug,
    target_id: account.id,
    target_type: account.type,
    repository_selection: repositorySelection(installation),
    repositories_url: `${world.apiUrl}/installation/repositories`,
    access_tokens_url: `${world.apiUrl}/app/installations/${installation.id}/access_tokens`,
    html_url: world.url,
    ...accessOf(world.state, installation),
    created_at: installation.createdAt,
    updated_at: installation.suspendedAt ?? installation.createdAt,
    suspended_at: installation.suspendedAt,
    suspended_by: installation.suspendedAt
      ? accountJson(world, firstOwner(accountOf(world.state, account.login)))
      : null,
    single_file_name: null,
  } satisfies Rest<"installation">;
}

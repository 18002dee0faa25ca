import { type Account, APP, accountOf, emailOf, enterpriseOf, homeOrganization } from "../model/accounts.ts";
import { accessOf } from "../model/app-settings.ts";
import { repositorySelection } from "../model/coverage.ts";
import type { Installation } from "../model/state.ts";
import type { World } from "../world.ts";
import type { Hook, Rest } from "./schemas.ts";

export function accountJson(world: World, login: string) {
  const { id, type } = accountOf(world.state, login);
  return {
    id,
    login,
    type,
    node_id: `U_${id}`,
    url: `${world.apiUrl}/users/${encodeURIComponent(login)}`,
    html_url: `${world.url}/#accounts`,
    avatar_url: "",
    site_admin: false,
  } satisfies Rest<"simple-user">;
}

export function profileJson(world: World, login: string) {
  const bio = accountOf(world.state, login).description;
  return { ...accountJson(world, login), name: login, email: emailOf(login), bio } satisfies Rest<"public-user">;
}

export function organizationJson(world: World, login: string) {
  const { id, type, description } = accountOf(world.state, login);
  if (type !== "Organization") return undefined;
  const url = `${world.apiUrl}/orgs/${login}`;
  return { id, login, description, node_id: `O_${id}`, url } satisfies Rest<"organization-simple">;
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

export function enterpriseJson({ state }: World, login: string) {
  const enterprise = enterpriseOf(state, accountOf(state, login));
  if (!enterprise) return undefined;
  const { id, slug, name } = enterprise;
  return { id, slug, name, node_id: `E_${id}` } satisfies Hook<"enterprise-webhooks">;
}

export function appJson(world: World) {
  return {
    ...APP,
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
    access_tokens_url: `${world.apiUrl}/app/installations/${installation.id}/access_tokens`,
    html_url: world.url,
    ...accessOf(world.state, installation),
    created_at: installation.createdAt,
    updated_at: installation.suspendedAt ?? installation.createdAt,
    suspended_at: installation.suspendedAt,
  } satisfies Rest<"installation">;
}

import { appOwner } from "../model/app-settings.ts";
import type { World } from "../world.ts";
import { accountJson } from "./accounts.ts";
import type { Rest } from "./schemas.ts";

export function appOwnerJson(world: World) {
  const owner = appOwner(world.state);
  if ("login" in owner) return accountJson(world, owner.login);
  const { id, slug, name } = owner;
  const html_url = `${world.url}/enterprises/${slug}`;
  return {
    id,
    slug,
    name,
    node_id: `E_${id}`,
    html_url,
    avatar_url: `${html_url}.png`,
    created_at: null,
    updated_at: null,
  } satisfies Rest<"enterprise">;
}

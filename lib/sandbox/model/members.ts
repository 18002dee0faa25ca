import { HttpError } from "../http-error.ts";
import { membershipJson } from "../shapes/accounts.ts";
import { type AccountContext, accountEvent } from "../shapes/events.ts";
import { type Account, accountOf, belongsTo } from "./accounts.ts";
import { publish } from "./publish.ts";
import type { Repository, State } from "./state.ts";

export function repositoriesOf(state: State, { login }: Account): Repository[] {
  return state.repositories.filter(({ owner }) => owner === login);
}

function dropOwner(organization: Account, login: string): void {
  const others = organization.owners.filter((owner) => owner !== login);
  if (others.length === 0) throw new HttpError(403, "An organization must keep at least one owner");
  organization.owners = others;
}

/** There is no invitation to accept. As on GitHub, no event tells of a role change. */
export async function setMembership(context: AccountContext, login: string, role: "admin" | "member"): Promise<void> {
  const { world } = context;
  const organization = accountOf(world.state, context.account);
  const isNew = !belongsTo(organization, login);
  if (role === "member") dropOwner(organization, login);
  else if (!organization.owners.includes(login)) organization.owners.push(login);
  if (!organization.members[login]) {
    organization.members[login] = "read";
    for (const { collaborators } of repositoriesOf(world.state, organization)) collaborators[login] ??= "read";
  }
  const membership = membershipJson(world, organization, login);
  await publish(world, isNew ? accountEvent(context, "organization", { action: "member_added", membership }) : []);
}

export async function removeMember(context: AccountContext, login: string): Promise<void> {
  const { world } = context;
  const organization = accountOf(world.state, context.account);
  if (!belongsTo(organization, login)) throw new HttpError(404, "Not Found");
  const membership = { ...membershipJson(world, organization, login), state: "inactive" };
  dropOwner(organization, login);
  delete organization.members[login];
  for (const { collaborators } of repositoriesOf(world.state, organization)) delete collaborators[login];
  await publish(world, accountEvent(context, "organization", { action: "member_removed", membership }));
}

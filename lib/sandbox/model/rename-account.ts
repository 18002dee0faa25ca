import { HttpError } from "../http-error.ts";
import { accountJson } from "../shapes/accounts.ts";
import { accountEvent } from "../shapes/events.ts";
import type { World } from "../world.ts";
import { type Account, findAccount, firstOwner } from "./accounts.ts";
import { publish } from "./publish.ts";
import { addressOf, endRedirects } from "./repositories.ts";
import type { State } from "./state.ts";

const VALID_LOGIN = /^[a-z\d](?:-?[a-z\d])*$/;
const LONGEST_LOGIN = 39;

/** The state refers to accounts by login, so each field that holds one must be listed here. */
function replaceLogin(state: State, from: string, to: string): void {
  const renamed = (login: string) => (login === from ? to : login);
  const withRenamedKeys = <Value>(record: Record<string, Value>) =>
    Object.fromEntries(Object.entries(record).map(([login, value]) => [renamed(login), value]));

  state.personalTokens = withRenamedKeys(state.personalTokens);
  for (const grant of state.grants) if ("login" in grant) grant.login = renamed(grant.login);
  for (const installation of state.installations) installation.account = renamed(installation.account);
  for (const enterprise of state.enterprises) enterprise.owners = enterprise.owners.map(renamed);
  for (const account of state.accounts) {
    account.login = renamed(account.login);
    account.owners = account.owners.map(renamed);
    account.members = withRenamedKeys(account.members);
  }
  for (const repository of state.repositories) {
    const { pulls, reviews, reviewComments, issueComments } = repository;
    repository.owner = renamed(repository.owner);
    repository.collaborators = withRenamedKeys(repository.collaborators);
    for (const post of [...pulls, ...reviews, ...reviewComments, ...issueComments]) post.author = renamed(post.author);
    for (const { fork, merge } of pulls) {
      if (fork) fork.owner = renamed(fork.owner);
      if (merge) merge.by = renamed(merge.by);
    }
  }
}

/** Its repositories' old names redirect; the old login itself is free at once. */
export async function renameAccount(world: World, account: Account, newLogin: string): Promise<void> {
  const { state } = world;
  const from = account.login;
  const to = newLogin.toLowerCase();
  if (!VALID_LOGIN.test(to) || to.length > LONGEST_LOGIN) throw new HttpError(422, `${newLogin} is not a valid login`);
  if (findAccount(state, to)) throw new HttpError(422, `The login ${to} is taken`);
  const repositories = state.repositories.filter(({ owner }) => owner === from);
  for (const repository of repositories) repository.formerNames.push(addressOf(repository));
  replaceLogin(state, from, to);
  endRedirects(state, new Set(repositories.map(addressOf)));

  const context = { world, account: to, sender: firstOwner(account) };
  const change = { action: "renamed", changes: { login: { from } } } as const;
  await publish(world, [
    ...(account.type === "Organization" ? accountEvent(context, "organization", change) : []),
    ...accountEvent(context, "installation_target", {
      ...change,
      account: accountJson(world, to),
      target_type: account.type,
    }),
  ]);
}
